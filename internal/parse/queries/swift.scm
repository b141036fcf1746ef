[(comment) (multiline_comment)] @comment
[(line_string_literal) (multi_line_string_literal) (raw_string_literal)] @string
(interpolated_expression) @code
(attribute) @decorator
[(lambda_literal) (statements)] @local

(import_declaration (identifier) @path) @import

(class_declaration "struct" name: (_) @name body: (_) @body) @struct
(class_declaration "enum" name: (_) @name body: (_) @body) @enum
(class_declaration "extension" name: (_) @owner) @scope
(class_declaration name: (type_identifier) @name body: (_) @body) @class
(protocol_declaration name: (_) @name body: (_) @body) @interface
(typealias_declaration "typealias" . (type_identifier) @name) @type
(associatedtype_declaration "associatedtype" . (type_identifier) @name) @type @declaration
(macro_declaration "macro" . (simple_identifier) @name) @macro
(enum_entry name: (simple_identifier) @name) @enum_member

; The wildcard also catches what follows an operator, hence the filter. Naming the node's type instead takes seconds to compile.
((function_declaration "func" . _ @name body: (_) @body) @function
 (#match? @name "^([-+*/%=!<>&|^~?.]+|[^()<>:]+)$"))
((protocol_function_declaration "func" . _ @name) @method @declaration
 (#match? @name "^([-+*/%=!<>&|^~?.]+|[^()<>:]+)$"))
(init_declaration "init" @name body: (_)? @body) @method
(deinit_declaration "deinit" @name body: (_) @body) @method
(subscript_declaration "subscript" @name) @method

(source_file (property_declaration (value_binding_pattern "let") name: (pattern (simple_identifier) @name)) @constant)
(property_declaration name: (pattern (simple_identifier) @name)) @variable
(protocol_property_declaration name: (pattern (simple_identifier) @name)) @field
