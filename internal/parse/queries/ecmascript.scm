; What JavaScript and TypeScript share.

(comment) @comment
[(string) (template_string) (regex)] @string
(template_substitution) @code
(decorator) @decorator
["export" "default" "const" "let" "var"] @modifier
[(arrow_function) (function_expression) (generator_function) (class_static_block) (for_statement) (switch_body)] @local
(if_statement (statement_block) @local)
(else_clause (statement_block) @local)
(for_in_statement body: (_) @local)

(import_statement . source: (_) @path) @import
(import_statement (import_clause [(identifier) @alias @member.default (namespace_import (identifier) @alias)]) source: (_) @path) @import
(export_statement (namespace_export (_) @alias) source: (_) @path) @import
(export_statement "*" @member.all source: (_) @path) @import
((variable_declarator name: (identifier) @alias value: (call_expression function: (identifier) @_ arguments: (arguments . (string) @path))) @import
 (#match? @_ "^require$"))

; One pattern for a list's members and the path after them would take cubic time.
(import_statement (import_clause (named_imports)) source: (_) @path) @import.list
(export_statement (export_clause) source: (_) @path) @import.list
((variable_declarator name: (object_pattern) value: (call_expression function: (identifier) @_ arguments: (arguments . (string) @path))) @import.list
 (#match? @_ "^require$"))
(import_specifier name: (_) @member alias: (_)? @alias)
(export_specifier name: (_) @member alias: (_)? @alias)
(shorthand_property_identifier_pattern) @member
(pair_pattern key: (_) @member value: (identifier) @alias)

(class_declaration name: (_) @name body: (_) @body) @class
(function_declaration name: (_) @name body: (_) @body) @function
(generator_function_declaration name: (_) @name body: (_) @body) @function
(method_definition name: (_) @name body: (_) @body) @method

; Functions and classes that are bound to a name.
(variable_declarator name: (identifier) @name
  value: [(arrow_function body: (_) @body) (function_expression body: (_) @body) (generator_function body: (_) @body)]) @function
(variable_declarator name: (identifier) @name value: (class body: (_) @body)) @class
((variable_declarator name: (identifier) @name
   value: (call_expression function: (_) @_ arguments: (arguments . [(arrow_function) (function_expression) (call_expression)]))) @function
 (#match? @_ "^(\\w+\\.)?(memo|memoize|forwardRef|useCallback|observer|debounce|throttle|once)$"))
((assignment_expression left: (member_expression object: (_) @owner property: (_) @name)
   right: [(arrow_function body: (_) @body) (function_expression body: (_) @body) (generator_function body: (_) @body) (identifier)]) @method
 (#match? @owner "^[\\w$.]+\\.prototype$"))
((assignment_expression left: (_) @_ right: (function_expression name: (_) @name body: (_) @body)) @function
 (#match? @_ "^module\\.exports$"))
((assignment_expression left: (_) @_ right: (class name: (_) @name body: (_) @body)) @class
 (#match? @_ "^module\\.exports$"))
((assignment_expression left: (member_expression property: (_) @name) @_ right: [(function_expression name: (_)) (class name: (_))]) @ignored
 (#match? @_ "^module\\.exports$"))
(assignment_expression left: [(identifier) @name (member_expression object: [(identifier) (member_expression) (this)] @owner property: (_) @name)]
  right: [(arrow_function body: (_) @body) (function_expression body: (_) @body) (generator_function body: (_) @body)]) @function
(assignment_expression left: (member_expression object: (_) @owner property: (_) @name) right: (class body: (_) @body)) @class
(pair key: [(property_identifier) (string)] @name
  value: [(arrow_function body: (_) @body) (function_expression body: (_) @body) (generator_function body: (_) @body)]) @method
(export_statement "default" @name value: [(arrow_function body: (_) @body) (function_expression !name body: (_) @body)]) @function
(export_statement "default" @name value: (class !name body: (_) @body)) @class
(arguments (function_expression name: (_) @name body: (_) @body) @function)
(return_statement [(function_expression name: (_) @name body: (_) @body) @function (class name: (_) @name body: (_) @body) @class])
(parenthesized_expression (function_expression name: (_) @name body: (_) @body) @function)

(lexical_declaration "const" (variable_declarator name: [
  (identifier) @name
  (array_pattern (identifier) @name)
  (object_pattern [(shorthand_property_identifier_pattern) @name (pair_pattern value: (identifier) @name)])
]) @constant)
(variable_declarator name: (identifier) @name) @variable
((assignment_expression left: (member_expression object: (_) @_ property: (_) @name)) @variable
 (#match? @_ "^(module\\.)?exports$"))
