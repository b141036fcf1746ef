[(line_comment) (block_comment)] @comment
[(string_literal) (character_literal)] @string
[(annotation) (marker_annotation)] @decorator

(package_declaration [(identifier) (scoped_identifier)] @package)
(import_declaration) @import.tree

(module_declaration name: (_) @name body: (_) @body) @module
(class_declaration name: (_) @name body: (_) @body) @class
(record_declaration name: (_) @name body: (_) @body) @class
(interface_declaration name: (_) @name body: (_) @body) @interface
(annotation_type_declaration name: (_) @name body: (_) @body) @interface
(enum_declaration name: (_) @name body: (_) @body) @enum
(enum_constant name: (_) @name) @enum_member

(method_declaration name: (_) @name body: (_) @body) @method
(method_declaration name: (_) @name !body) @method @declaration
(annotation_type_element_declaration name: (_) @name) @method @declaration
(constructor_declaration name: (_) @name body: (_) @body) @method
(compact_constructor_declaration name: (_) @name body: (_) @body) @method

(constant_declaration declarator: (variable_declarator name: (_) @name)) @constant
((field_declaration (modifiers) @_ declarator: (variable_declarator name: (_) @name)) @constant
 (#match? @_ "static\\s+final|final\\s+static"))
(field_declaration declarator: (variable_declarator name: (_) @name)) @field
(record_declaration parameters: (formal_parameters (formal_parameter name: (_) @name) @field))
