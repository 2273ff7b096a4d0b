;; extends
; Helix reads this file too, so its regexes must mean the same to Vim and to Rust.

; Inline text is parsed apart from its row, so a target is known by what stands around it:
; an arrow before it, or nothing but other targets and a note in brackets.
; Neovim's own theme gives code and functions one colour; the link capture underlines.
((inline
  (code_span) @markup.link @function) @_text
  (#match? @function "/SKILL[.]md`$")
  (#match? @_text "(→|[=-][>]) *`[^` ]+/SKILL[.]md`|^( *`[^` ]+/SKILL[.]md` *([+,/]|or|, then)?)+ *([(].*[)])? *$"))

; In Helix a helper capture wipes the colour of its node, so the trigger's is given again here.
((inline
  (code_span) @markup.link @function) @string
  (#match? @function "^`/[a-z0-9:-]+[` ]|/SKILL[.]md`$")
  (#match? @string "^(\"|“|「).*(→|[=-][>]) *`"))
