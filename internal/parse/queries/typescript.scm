; What TypeScript adds to ecmascript.scm.

"declare" @modifier

(import_statement (import_require_clause (identifier) @alias source: (_) @path)) @import

(abstract_class_declaration name: (_) @name body: (_) @body) @class
(interface_declaration name: (_) @name body: (_) @body) @interface
(type_alias_declaration name: (_) @name) @type
(enum_declaration name: (_) @name body: (_) @body) @enum
(enum_body name: (_) @name @enum_member)
(enum_assignment name: (_) @name) @enum_member
(internal_module name: (_) @qualified) @module
(module name: (string) @name) @module
(module name: (_) @qualified) @module

(function_signature name: (_) @name) @function @declaration
(method_signature name: (_) @name) @method @declaration
(abstract_method_signature name: (_) @name) @method @declaration

(public_field_definition name: (_) @name value: [(arrow_function body: (_) @body) (function_expression body: (_) @body)]) @method
(public_field_definition name: (_) @name) @field
(property_signature name: (_) @name) @field

; A constructor's parameter with a modifier is a field too.
(required_parameter [(accessibility_modifier) "readonly"] pattern: (identifier) @name) @field @attribute
(optional_parameter [(accessibility_modifier) "readonly"] pattern: (identifier) @name) @field @attribute

[(type_arguments) (type_parameters) (function_type)] @local
