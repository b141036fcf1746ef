(comment) @comment
[(string_literal) (verbatim_string_literal) (raw_string_literal) (character_literal) (interpolated_string_expression)] @string
(interpolation) @code
(attribute_list) @decorator

(file_scoped_namespace_declaration name: (_) @package)
(using_directive name: (_) @alias (_) @path) @import
(using_directive !name [(identifier) (qualified_name)] @path @member.all) @import

(namespace_declaration name: (_) @qualified body: (_) @body) @module
(class_declaration name: (_) @name (declaration_list)? @body) @class
(record_declaration name: (_) @name (declaration_list)? @body) @class
(struct_declaration name: (_) @name (declaration_list)? @body) @struct
(interface_declaration name: (_) @name (declaration_list)? @body) @interface
(enum_declaration name: (_) @name (enum_member_declaration_list)? @body) @enum
(enum_member_declaration name: (_) @name) @enum_member
(delegate_declaration name: (_) @name) @type

(method_declaration name: (_) @name body: (_) @body) @method
(method_declaration name: (_) @name !body) @method @declaration
(constructor_declaration name: (_) @name body: (_)? @body) @method
(destructor_declaration "~" @name name: (_) @name body: (_)? @body) @method
(operator_declaration "operator" @name operator: _ @name body: (_)? @body) @method
(conversion_operator_declaration "operator" @name type: (_) @name body: (_)? @body) @method
(indexer_declaration "this" @name) @method
; An #if before an "else if" makes it look like a local function.
((local_function_statement name: (_) @name) @ignored
 (#match? @name "^if$"))
(local_function_statement name: (_) @name body: (_)? @body) @function

(field_declaration (modifier "const") (variable_declaration (variable_declarator name: (_) @name))) @constant
(field_declaration (variable_declaration (variable_declarator name: (_) @name))) @field
(event_field_declaration (variable_declaration (variable_declarator name: (_) @name))) @field
(event_declaration name: (_) @name) @field
(property_declaration name: (_) @name) @field
(record_declaration (parameter_list (parameter name: (_) @name) @field))
