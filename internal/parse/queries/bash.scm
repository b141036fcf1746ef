(comment) @comment
[(string) (raw_string) (ansi_c_string) (heredoc_body)] @string
[(command_substitution) (simple_expansion) (expansion)] @code
["export" "readonly"] @modifier

((command name: (_) @_ . argument: (_) @path) @import
 (#match? @_ "^(source|\\.)$"))

(function_definition name: (_) @name body: (_) @body) @function

; An assignment before a command holds for that command only.
(command (variable_assignment name: (_) @name)) @ignored
(declaration_command "readonly" (variable_assignment name: (variable_name) @name) @constant)
(variable_assignment name: (variable_name) @name) @variable
