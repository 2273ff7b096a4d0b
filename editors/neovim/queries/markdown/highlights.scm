;; extends
; Helix reads this file too, so its regexes must mean the same to Vim and to Rust.

; Markdown has no node for a quoted phrase, so the whole cell or item is coloured.
((pipe_table_row
  (pipe_table_cell) @string) @_row
  (#match? @string "^ *(\"|“|「)")
  (#match? @_row "[|] *(`?[A-Za-z0-9_./~-]+/SKILL[.]md|\\[skill:)"))

((pipe_table
  (pipe_table_header) @_header
  (pipe_table_row
    (pipe_table_cell) @string))
  (#match? @_header "(^|[|]) *([Tt]riggers?( [Pp]hrases?)?|[Ii]ntent|触发|觸發詞|トリガー) *([|]|$)")
  (#match? @_header "(^|[|]) *([Ss]kills?|技能|スキル) *([|]|$)")
  (#match? @string "^ *(\"|“|「)"))

((list_item
  (paragraph
    (inline) @string))
  (#match? @string "^(\"|“|「).*(→|[=-][>]) *(`/[a-z0-9:-]+[` ]|`?[A-Za-z0-9_./~-]+/SKILL[.]md|\\[skill:)"))
