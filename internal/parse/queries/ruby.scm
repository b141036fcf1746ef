(comment) @comment
[(string) (heredoc_body) (regex) (subshell) (string_array) (uninterpreted)] @string
(interpolation) @code

((call !receiver method: (_) @_ arguments: (argument_list . (string) @path)) @import
 (#match? @_ "^require(_relative)?$"))
((call !receiver method: (_) @modifier arguments: (argument_list . [(method) (singleton_method)])))

(module name: (_) @qualified) @module
(class name: (_) @qualified) @class
((assignment left: [(constant) (scope_resolution)] @qualified right: (call receiver: (constant) @_)) @class
 (#match? @_ "^(Class|Struct|Data)$"))
(assignment left: [(constant) (scope_resolution)] @qualified) @constant
(operator_assignment left: (constant) @name) @constant

(program (method name: (_) @name body: (_)? @body) @function)
(method name: (_) @name body: (_)? @body) @method
(singleton_method object: (_) @owner name: (_) @name body: (_)? @body) @method
(alias name: (_) @name) @method
((call method: (_) @_ arguments: (argument_list . [(simple_symbol) (string)] @name)) @method
 (#match? @_ "^(alias_method|define_method|define_singleton_method)$"))
((call !receiver method: (_) @_ arguments: (argument_list (simple_symbol) @name)) @field
 (#match? @_ "^[cm]?attr(_reader|_writer|_accessor)?$"))
