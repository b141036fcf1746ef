; What C++ adds to c.scm.

(namespace_definition name: (_) @qualified body: (_) @body) @module
(class_specifier name: (_) @qualified body: (_) @body) @class

((function_definition declarator: (function_declarator declarator: (_) @qualified) body: (_) @body) @method
 (#match? @qualified "::"))
