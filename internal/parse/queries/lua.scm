((variable_declaration . (local)? . name: (_) @alias . value: (function_call prefix: (identifier) @_ args: [(string_argument) @path (function_arguments . (string) @path)])) @import
 (#match? @_ "^require$"))

((function_statement name: (_) @qualified) @method
 (#match? @qualified ":"))
(function_statement name: (_) @qualified) @function
((variable_declaration name: (_) @qualified . value: (function)) @function
 (#match? @qualified "^[^\\[(]+$"))
(field name: (identifier) @name value: (function)) @function
(field field_left_bracket: (_) key: (string) @name value: (function)) @function

((variable_declaration name: (_) @qualified) @variable
 (#match? @qualified "^[^\\[(]+$"))
[(function) (for_statement) (while_statement) (repeat_statement)] @local
