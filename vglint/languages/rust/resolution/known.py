"""Names that the language and well-known crates give a fixed meaning."""

import re


def _names(text: str) -> frozenset[str]:
    return frozenset(text.split())


STANDARD_CRATES = _names("std core alloc proc_macro test")
SYSROOT_CRATES = re.compile(r"rustc_\w+|panic_(?:abort|unwind)|unwind|compiler_builtins|std_detect")
"""The toolchain's own, which `extern crate` reaches with no manifest."""
TOOLS = _names("rustfmt clippy diagnostic rust_analyzer miri kani")
"""They start the paths of attributes, and are in no manifest."""
PRIMITIVES = _names(
    "bool char str f16 f32 f64 f128 i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize"
)
PRELUDE_ENUMS = _names("Self Option Result")
PRELUDE = PRIMITIVES | _names(
    "_ Self Option Some None Result Ok Err Box String ToString Vec ToOwned Copy Send Sized Sync"
    " Unpin Drop Fn FnMut FnOnce AsyncFn AsyncFnMut AsyncFnOnce drop size_of size_of_val align_of"
    " align_of_val Clone PartialEq PartialOrd Eq Ord AsRef AsMut Into From TryFrom TryInto Default"
    " Iterator Extend IntoIterator DoubleEndedIterator ExactSizeIterator FromIterator Future"
    " IntoFuture"
)
BLANKET_METHODS = _names(
    "into try_into from try_from to_string to_owned clone clone_from clone_into borrow borrow_mut"
    " type_id as_ref as_mut deref deref_mut into_iter into_future get_mut get_ref"
)
"""Any type has them, or a reference, a pointer or a pin around it does."""
INERT_TRAITS = {
    **dict.fromkeys(
        ("Copy", "Eq", "Send", "Sync", "Unpin", "Clone", "From", "Into", "TryFrom"), ""
    ),
    **dict.fromkeys(("AsRef", "AsMut", "Borrow", "Deref", "DerefMut", "IntoIterator"), ""),
    **dict.fromkeys(("Debug", "Display"), "fmt"),
    "Default": "default",
    "Drop": "drop",
    "Error": "source cause description provide fmt",
    "FromStr": "from_str",
    "Hash": "hash hash_slice",
    "Ord": "cmp max min clamp",
    "PartialEq": "eq ne",
    "PartialOrd": "partial_cmp lt le gt ge",
    "Serialize": "serialize",
    "Deserialize": "deserialize deserialize_in_place",
}
"""Each with its methods. Any other foreign trait may bring more, itself or through extensions."""
BOUNDED_TRAITS = re.compile(
    r"Context|WrapErr|Itertools|Digest|Engine|\w*Rng|Parser|Buf|BufMut|Unicode\w+"
    r"|(?!Any|Debug|Display|Serial|\w*Error)\w+Ext"
)
"""Their methods are only for types that implement some foreign trait which is not inert.
By convention `ReadExt` extends `Read`."""
MODULES_IN_GLOB = {
    "std::io::prelude": "",
    "std::os::unix::prelude": "",
    "std::os::windows::prelude": "",
    "base64::prelude": "",
    "chrono::prelude": "",
    "colored": "control customcolors",
    "diesel::prelude": "",
    "futures::prelude": "future sink stream",
    "isahc::prelude": "",
    "proptest::prelude": "prop",
    "pyo3::prelude": "",
    "rand::prelude": "",
    "ratatui::prelude": "backend buffer layout style symbols text",
    "rayon::prelude": "",
    "rstest": "timeout",
    "tracing_subscriber::prelude": "",
    "wasm_bindgen::prelude": "",
}
"""Any other glob from outside the project may bring in a module of any name."""

EXPRESSION_MACROS = _names(
    "assert assert_eq assert_ne debug_assert debug_assert_eq debug_assert_ne matches dbg vec format"
    " format_args print println eprint eprintln write writeln panic todo unimplemented unreachable"
    " trace debug info warn error anyhow bail ensure eyre json join try_join select ready pin"
)
"""Their arguments are code that is compiled as it stands."""
PLAIN_MACROS = EXPRESSION_MACROS | _names(
    "thread_local task_local scoped_thread_local compile_error cfg cfg_if cfg_select concat env"
    " stringify include_str include_bytes global_asm lazy_static bitflags pin_project"
    " criterion_group criterion_main proptest prop_compose quickcheck fuzz_target const_assert"
    " const_assert_eq assert_impl_all assert_not_impl_any assert_eq_size new_key_type submit"
    " forward_to_deserialize_any doctest table joinable allow_tables_to_appear_in_same_query"
)
"""They define no name that is not among their arguments."""

PLAIN_DERIVES = _names(
    "Clone Copy Debug Default Eq Hash Ord PartialEq PartialOrd Serialize Deserialize Error"
    " Serialize_repr Deserialize_repr SerializeDisplay DeserializeFromStr Parser Args Subcommand"
    " ValueEnum Display From Into Deref DerefMut AsRef AsMut FromStr TryFrom Constructor Add Sub"
    " EnumString AsRefStr IntoStaticStr EnumCount VariantNames VariantArray FromRepr EnumIs"
    " JsonSchema ToSchema IntoParams TS FromRow Type Encode Decode Message Oneof Enumeration"
    " Queryable Insertable Selectable Identifiable AsChangeset Validate Diagnostic Arbitrary"
    " Zeroize ZeroizeOnDrop Pod Zeroable FromPrimitive ToPrimitive TryFromPrimitive IntoPrimitive"
    " Embed RustEmbed Mul Div Neg AddAssign SubAssign Sum IntoIterator Index IndexMut new Getters"
    " EnumMessage EnumProperty Educe Derivative SmartDefault QueryableByName Associations SqlType"
    " AsExpression FromSqlRow SimpleObject InputObject Enum Asset TypePath SystemSet Template"
    " TypeVisitable TypeFoldable ShaderType Shrinkwrap DieselNewType QueryId FromRequest"
    " BorshSerialize BorshDeserialize Component Resource Event Bundle Reflect States FromRef"
)
"""They write only impls."""
AFFIXING_DERIVES = _names(
    "Builder TypedBuilder EnumIter EnumDiscriminants Archive Props Accounts QueryData SystemParam"
    " DbEnum"
)
"""They define types named after their own, such as `OrderBuilder`."""
AFFIXES = re.compile(
    r"builder|iter|discriminants|archived|resolver|mock|props|bumps|accounts|mapping|item|state"
    r"|readonly|path|cmd|ouroboros|borrowed|^$"
)
"""What those derives, and the attributes below, add to a name."""
AFFIXING_ATTRIBUTES = re.compile(
    r"(?:\w+::)*(?:automock|builder|bon|component|pin_project|subenum|pyfunction|napi|self_referencing"
    r"|auto_type|enum_dispatch|tracked|interned)"
    r"|(?:\w+::)+(?:command|input|db|path|serde)|(?:\w+::)*(?:get|post|put|patch|delete)"
)
PLAIN_ATTRIBUTES = re.compile(
    r"(?:rustfmt|clippy|diagnostic|rust_analyzer)::\w+|rustc_\w+"
    r"|(?:\w+::)*(?:main|test|bench|async_trait|instrument|rstest|test_case|serial|traced_test"
    r"|serde_as|skip_serializing_none|async_recursion|debug_handler|pyclass|pymethods|wasm_bindgen"
    r"|fixture|case(?:::\w+)?|test_context|values|awt|auto_impl|pinned_drop)|serde"
    r"|allow|expect|warn|deny|forbid|cfg|doc|deprecated|must_use|inline|cold|repr|non_exhaustive"
    r"|path|macro_use|macro_export|track_caller|ignore|should_panic|no_mangle|export_name|unsafe"
    r"|used|link\w*|target_feature|global_allocator|panic_handler|automatically_derived|coverage"
    r"|proc_macro\w*|thread_local|stable|unstable|project(?:_ref|_replace)?"
)
"""They leave their item as it is, and add no other."""
