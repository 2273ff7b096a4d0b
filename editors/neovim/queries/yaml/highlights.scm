;; extends
; Helix reads this file too, so its regexes must mean the same to Vim and to Rust.

; A query cannot see the file's name, so a skill is known by its keys. GitHub actions,
; Dart packages and Helm charts also have a name and a description, and are left out.
((document
  (block_node
    (block_mapping
      (block_mapping_pair
        key: (flow_node (plain_scalar (string_scalar) @keyword)))) @_map))
  (#match? @_map "(^|\n)name: +[\"']?[a-z0-9][a-z0-9_.:-]*[\"']? *(#|\r|\n|$)")
  (#match? @_map "(^|\n)(description|triggers):")
  (#not-match? @_map "(^|\n)(runs|dependencies|apiVersion):")
  (#any-of? @keyword
    "name" "description" "license" "compatibility" "metadata" "allowed-tools" "disallowed-tools"
    "when_to_use" "argument-hint" "arguments" "disable-model-invocation" "user-invocable"
    "model" "effort" "context" "agent" "background" "hooks" "paths" "shell" "version" "author"
    "homepage" "platforms" "triggers" "keywords" "tools" "mutating" "writes_pages" "writes_to"
    "brain_first" "blocks" "lanes" "applies-to" "routed-by" "exports" "review-waiver" "incident-source"
    "status"))

((document
  (block_node
    (block_mapping
      (block_mapping_pair
        key: (flow_node (plain_scalar (string_scalar) @keyword))
        value: [
          (block_node (block_sequence (block_sequence_item (flow_node 
            [(plain_scalar (string_scalar) @label) (double_quote_scalar) @label (single_quote_scalar) @label]))))
          (flow_node (flow_sequence (flow_node 
            [(plain_scalar (string_scalar) @label) (double_quote_scalar) @label (single_quote_scalar) @label])))
          (flow_node 
            [(plain_scalar (string_scalar) @label) (double_quote_scalar) @label (single_quote_scalar) @label])
        ])) @_map))
  (#eq? @keyword "triggers")
  (#match? @_map "(^|\n)name: +[\"']?[a-z0-9][a-z0-9_.:-]*[\"']? *(#|\r|\n|$)")
  (#match? @_map "(^|\n)(description|triggers):")
  (#not-match? @_map "(^|\n)(runs|dependencies|apiVersion):"))
