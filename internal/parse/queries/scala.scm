[(comment) (block_comment)] @comment
[(string) (interpolated_string) (character_literal)] @string
(interpolation) @code
(annotation) @decorator
[(block) (indented_block) (case_block) (lambda_expression)] @local

(package_clause name: (_) @package !body)
(import_declaration) @import.tree

(package_clause name: (_) @qualified body: (_) @body) @module
(package_object name: (_) @name) @module
(class_definition name: (_) @name body: (_)? @body) @class
(object_definition name: (_) @name body: (_)? @body) @class
(trait_definition name: (_) @name body: (_)? @body) @interface
(enum_definition name: (_) @name body: (_) @body) @enum
(simple_enum_case name: (_) @name) @enum_member
(full_enum_case name: (_) @name) @enum_member
(type_definition name: (_) @name) @type
(extension_definition parameters: (parameters . (parameter type: (_) @owner))) @scope

(function_definition name: (_) @name body: (_) @body) @function
(function_declaration name: (_) @name) @function @declaration

(class_parameter name: (_) @name) @field
(given_definition name: (_) @name) @variable
(val_definition pattern: [(identifier) @name (identifiers (identifier) @name) (tuple_pattern (identifier) @name)]) @variable
(var_definition pattern: [(identifier) @name (identifiers (identifier) @name) (tuple_pattern (identifier) @name)]) @variable
(val_declaration name: (_) @name) @variable @declaration
(var_declaration name: (_) @name) @variable @declaration
