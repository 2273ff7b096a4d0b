;;; emacs.el --- Drives Eglot on a copy of the demo  -*- lexical-binding: t -*-

(require 'ert)
(require 'eglot)
(require 'markdown-mode)

(defconst demo default-directory)

(defun wait-for (what condition)
  (let ((deadline (+ (float-time) 60)))
    (while (not (funcall condition))
      (when (> (float-time) deadline)
        (ert-fail (format "Gave up waiting for %s" what)))
      (accept-process-output nil 0.05))))

(defun visit (file)
  (find-file (expand-file-name file demo))
  ;; Batch Emacs has no command loop, and `eglot-ensure' connects after the current command.
  (run-hooks 'post-command-hook))

(defun finding (rule)
  ;; Nor is it ever idle, which is when Eglot sends edits and Flymake asks for findings.
  (dolist (timer (copy-sequence timer-idle-list))
    (timer-event-handler timer))
  (flymake-start)
  (seq-find (lambda (found) (string-match-p rule (flymake-diagnostic-text found)))
            (flymake-diagnostics)))

(ert-deftest a-finding-arrives-and-its-fix-clears-it ()
  (visit "skills/room-booking/SKILL.md")
  (wait-for "the finding" (lambda () (finding "has no route")))
  (goto-char (flymake-diagnostic-beg (finding "has no route")))
  (should (looking-at-p "room-booking"))

  (let ((noninteractive nil)
        (last-nonmenu-event ?a)
        (completing-read-function
         (lambda (_prompt choices &rest _)
           (car (all-completions "Add room-booking to the resolver" choices)))))
    (cl-letf (((symbol-function 'y-or-n-p) #'always))
      (call-interactively #'eglot-code-actions)))

  (save-some-buffers t)
  (wait-for "the finding to clear" (lambda () (not (finding "has no route"))))
  (should (eglot-managed-p)))

(ert-deftest a-route-leads-to-its-skill ()
  (visit "skills/RESOLVER.md")
  (wait-for "the finding" (lambda () (finding "travel-booking")))
  (goto-char (point-min))
  (search-forward "skills/find-")

  (let ((this-command #'xref-find-definitions))
    (call-interactively #'xref-find-definitions))
  (should (equal (file-relative-name buffer-file-name demo) "skills/find-time/SKILL.md")))

(ert-deftest other-markdown-starts-no-server ()
  (visit "../notes.md")
  (should (derived-mode-p 'markdown-mode))
  (should-not (eglot-managed-p)))
