"""What Rust paths mean. docs/resolution/rust.md gives the rules."""
