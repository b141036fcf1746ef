(comment) @comment
[(string) (nowdoc) (text)] @string
(encapsed_string (string_content) @string)
(heredoc_body (string_content) @string)
(attribute_list) @decorator

(namespace_definition name: (_) @package !body)
(namespace_use_declaration) @import.tree
(require_expression (string) @path) @import
(require_once_expression (string) @path) @import
(include_expression (string) @path) @import
(include_once_expression (string) @path) @import

(namespace_definition name: (_) @qualified body: (_) @body) @module
(class_declaration name: (_) @name body: (_) @body) @class
(trait_declaration name: (_) @name body: (_) @body) @class
(interface_declaration name: (_) @name body: (_) @body) @interface
(enum_declaration name: (_) @name body: (_) @body) @enum
; An enum's constant is respelt as a case. The test sees the first letters that were written.
((enum_case "case" @_ name: (_) @name) @constant
 (#match? @_ "^(cons|publ|prot|priv|fina)$"))
(enum_case name: (_) @name) @enum_member

(function_definition name: (_) @name body: (_) @body) @function
(method_declaration name: (_) @name body: (_) @body) @method
(method_declaration name: (_) @name !body) @method @declaration

; The grammar predates property hooks, and may take a $this in one for the property.
((property_element (variable_name (name) @name)) @ignored
 (#match? @name "^this$"))
(property_declaration (property_element (variable_name (name) @name))) @field
(property_promotion_parameter name: (variable_name (name) @name)) @field @attribute
(const_declaration (const_element . (name) @name)) @constant
((function_call_expression function: (name) @_ arguments: (arguments . (argument [(string) (encapsed_string)] @name))) @constant
 (#match? @_ "^define$"))
