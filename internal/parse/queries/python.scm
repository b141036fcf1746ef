(comment) @comment
(string) @string
(interpolation) @code
(decorator) @decorator

(import_statement name: [(dotted_name) @path (aliased_import name: (_) @path alias: (_) @alias)]) @import
(import_from_statement module_name: (_) @path name: [(dotted_name) @member (aliased_import name: (_) @member alias: (_) @alias)]) @import
(import_from_statement module_name: (_) @path (wildcard_import) @member.all) @import

(class_definition name: (_) @name ":" @body body: (block . (expression_statement . (string) @doc .))) @class
(class_definition name: (_) @name ":" @body) @class
(function_definition name: (_) @name ":" @body body: (block . (expression_statement . (string) @doc .))) @function
(function_definition name: (_) @name ":" @body) @function
(type_alias_statement . (type [(identifier) @name (generic_type . (identifier) @name)])) @type

(assignment left: (identifier) @name right: (lambda body: (_) @body)) @function
(assignment left: (identifier) @name) @variable
(assignment left: (pattern_list [
  (identifier) @name
  (list_splat_pattern (identifier) @name)
  (tuple_pattern [(identifier) @name (list_splat_pattern (identifier) @name)])
])) @variable
(assignment left: (tuple_pattern (identifier) @name)) @variable
(assignment left: (list_pattern (identifier) @name)) @variable

((assignment left: (attribute object: (identifier) @_ attribute: (_) @name)) @field @attribute
 (#match? @_ "^self$"))
((assignment left: (pattern_list (attribute object: (identifier) @_ attribute: (_) @name))) @field @attribute
 (#match? @_ "^self$"))
((assignment left: (tuple_pattern (attribute object: (identifier) @_ attribute: (_) @name))) @field @attribute
 (#match? @_ "^self$"))
