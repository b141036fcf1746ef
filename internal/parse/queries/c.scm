; This runs on a skeleton, in which every declaration has its plainest form.

(function_definition declarator: (function_declarator declarator: (_) @qualified) body: (_) @body) @function
(declaration declarator: (function_declarator declarator: (_) @qualified)) @function @declaration
(field_declaration declarator: (function_declarator declarator: (_) @qualified)) @function @declaration

(struct_specifier name: (_) @qualified body: (_) @body) @struct
(union_specifier name: (_) @qualified body: (_) @body) @struct
(enum_specifier name: (_) @qualified body: (_) @body) @enum
(enumerator name: (_) @name) @enum_member

; A type without a tag goes by the name of its typedef.
(type_definition type: [(struct_specifier !name body: (_) @body) (union_specifier !name body: (_) @body)] . declarator: (_) @name) @struct
(type_definition type: (enum_specifier !name body: (_) @body) . declarator: (_) @name) @enum
(type_definition declarator: (_) @name) @type

(field_declaration (type_qualifier) declarator: (field_identifier) @name) @constant
(field_declaration declarator: (field_identifier) @name) @field
(declaration (storage_class_specifier) declarator: (identifier) @qualified) @variable @declaration
(declaration (type_qualifier) declarator: (identifier) @qualified) @constant
(declaration declarator: (identifier) @qualified) @variable
