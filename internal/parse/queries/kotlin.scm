[(line_comment) (multiline_comment)] @comment
[(string_literal) (character_literal)] @string
[(interpolated_expression) (interpolated_identifier)] @code
(annotation) @decorator
[(lambda_literal) (anonymous_function) (anonymous_initializer) (getter) (setter)] @local
; In "class A : B by c { … }", the grammar takes the class's body for an argument to c.
(explicit_delegation (call_expression (call_suffix (annotated_lambda (lambda_literal) @scope))))

(package_header (identifier) @package)
(import_header) @import.tree

(class_declaration "interface" (type_identifier) @name (class_body)? @body) @interface
(class_declaration (type_identifier) @name (enum_class_body) @body) @enum
(class_declaration (type_identifier) @name (class_body)? @body) @class
(object_declaration (type_identifier) @name (class_body)? @body) @class
(companion_object (type_identifier) @name (class_body)? @body) @class
(type_alias (type_identifier) @name) @type
(enum_entry (simple_identifier) @name) @enum_member

(function_declaration [(user_type) (nullable_type)] @owner . (simple_identifier) @name (function_body)? @body) @method
(function_declaration (simple_identifier) @name (function_body) @body) @function
(function_declaration (simple_identifier) @name) @function @declaration
(secondary_constructor "constructor" @name) @method

(class_parameter (binding_pattern_kind) (simple_identifier) @name) @field
(property_declaration (modifiers (property_modifier)) (variable_declaration (simple_identifier) @name)) @constant
(property_declaration [(user_type) (nullable_type)] @owner . (variable_declaration (simple_identifier) @name)) @variable
(property_declaration (variable_declaration (simple_identifier) @name)) @variable
