[(line_comment) (block_comment)] @comment
[(string_literal) (raw_string_literal) (char_literal)] @string
(attribute_item) @decorator

(use_declaration) @import.tree
(extern_crate_declaration name: (_) @path alias: (_)? @alias) @import

(mod_item name: (_) @name body: (_) @body) @module
(mod_item name: (_) @name !body) @module @declaration
(struct_item name: (_) @name body: (field_declaration_list)? @body) @struct
(union_item name: (_) @name body: (_) @body) @struct
(enum_item name: (_) @name body: (_) @body) @enum
(trait_item name: (_) @name body: (_) @body) @interface
(type_item name: (_) @name) @type
(associated_type name: (_) @name) @type @declaration
(impl_item type: (_) @owner) @scope

(function_item name: (_) @name body: (_) @body) @function
(function_signature_item name: (_) @name) @function @declaration
(macro_definition name: (_) @name) @macro

(enum_variant name: (_) @name) @enum_member
(field_declaration name: (_) @name) @field
(const_item name: (_) @name) @constant
(static_item name: (_) @name) @variable

; Items that are wrapped in a macro, as in cfg_if! { … }.
([
  (source_file [(macro_invocation (token_tree) @reparse) (expression_statement (macro_invocation (token_tree) @reparse))])
  (declaration_list (macro_invocation (token_tree) @reparse))
 ]
 (#match? @reparse "\\b(fn|struct|enum|trait|type|static|const|mod|use) "))
