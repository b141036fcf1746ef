(package_clause (package_identifier) @package)

(import_spec name: (dot) @member.all path: (_) @path) @import
(import_spec name: [(package_identifier) (blank_identifier)] @alias path: (_) @path) @import
(import_spec !name path: (_) @path) @import

["const" "type" "var"] @modifier

(function_declaration name: (_) @name body: (_) @body) @function
(function_declaration name: (_) @name !body) @function @declaration
(method_declaration receiver: (parameter_list (parameter_declaration type: (_) @owner)) name: (_) @name body: (_) @body) @method
(method_declaration receiver: (parameter_list (parameter_declaration type: (_) @owner)) name: (_) @name !body) @method @declaration

(type_spec name: (_) @name type: (struct_type (field_declaration_list) @body)) @struct
(type_spec name: (_) @name type: (interface_type "{" @body)) @interface
(type_spec name: (_) @name) @type
(type_alias name: (_) @name type: (struct_type (field_declaration_list) @body)) @struct
(type_alias name: (_) @name type: (interface_type "{" @body)) @interface
(type_alias name: (_) @name) @type

(method_elem name: (_) @name) @method @declaration
(field_declaration name: (_) @name) @field

; An embedded field is named after its type.
(field_declaration !name type: [
  (type_identifier) @name
  (qualified_type name: (_) @name)
  (generic_type type: [(type_identifier) @name (qualified_type name: (_) @name)])
]) @field

(const_spec (identifier) @name) @constant
(var_spec (identifier) @name) @variable

; Anonymous types in these places have no members worth a name.
[(parameter_list) (type_parameter_list) (type_elem)] @local
