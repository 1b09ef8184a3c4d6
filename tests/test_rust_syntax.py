"""Valid Rust that the grammar fails on is read like any other."""

import random

from vglint.languages.rust.backport import backport

ITEMS = """\
unsafe extern "C" { pub safe fn a(); pub safe static A: u8; pub unsafe static B: u8; }
#[unsafe(no_mangle)] fn f<'a, T>() -> impl Sized + use<'a, T> {}
fn f(#[from(a)] #[with(1)] a: u8, #[from(b)] #[with(2)] (b, c): (u8, u8)) {}
fn f(a: impl async Fn(u8), b: &(dyn 'static + A), c: Box<dyn A + >) {}
fn f<T: ~const A, U: [const] A, V: >() where (): Sized {}
fn f<T>() where T: A, dyn B: C<T>, dyn D<T>: E {}
impl<T> const A for T {}
const trait A { type B: C = D; }
unsafe auto trait A {}
trait A = B + C;
default impl A for B { default type C = u8; default const D: u8 = 1; }
struct A where u8: Copy;
macro_rules! m { ($($a:tt)*) => { ${count($a)} $$ $ crate::a }; }"""
STATEMENTS = """\
let a = &raw const b;
if let Some(a) = b && c {}
let a = try!(b);
let a = str![[r#"" ~ "#]];
m!(a ~ b);
let A { #[cfg(unix)] a, #[cfg(unix)] b: B(c), } = d;
let A { 0: a } = b;
A { a, .. } = b;
let a = for<'a> |#[allow(unused)] b: &'a u8| -> u8 { 1 };
let a = (..=b, 1f16, A::<-1>::b());
/* /* " */ */ let a = ('"', m!(~));"""


def test_findings_are_those_of_a_clean_file(repo):
    sources = [f"{item}\nfn g() {{ a.unwrap(); }}\n" for item in ITEMS.splitlines()]
    sources += [f"fn g() {{ {line}\na.unwrap(); }}\n" for line in STATEMENTS.splitlines()]
    files = {f"src/m{number:02}.rs": source for number, source in enumerate(sources)}
    repo.write(files)

    found = repo.findings("--select", "unwrap-in-prod")

    assert [(one["rule"], one["filename"], one["location"]["row"]) for one in found] == [
        ("unwrap-in-prod", name, 2) for name in files
    ]


def test_rewriting_keeps_offsets_and_newlines():
    chance = random.Random(1)
    words = f"{ITEMS} {STATEMENTS} é".split()
    for _ in range(300):
        data = "".join(word + chance.choice(" \n") for word in chance.choices(words, k=40)).encode()
        assert list(map(len, backport(data).split(b"\n"))) == list(map(len, data.split(b"\n")))
