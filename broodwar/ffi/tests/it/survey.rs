//! What a C compiler makes of a header.

use std::fmt::Write;

/// A program that declares and links every function of a header. It prints every constant, and the
/// place and size of every field, each as a name and a number on a line.
pub fn program(header: &str) -> String {
    let (mut declarations, mut body) = (String::new(), String::new());
    let (mut structure, mut in_function) = (None, false);
    for line in header.lines().filter(|line| !line.trim_start().starts_with(['/', '*'])) {
        let words: Vec<_> = line.split([' ', ';', '*', '(']).filter(|it| !it.is_empty()).collect();
        let mut print = |name: &str, value: &str| {
            writeln!(body, r#"printf("{name} %d\n", (int)({value}));"#).unwrap();
        };
        match (&words[..], structure) {
            (&["#define", name, _], _) if name != "TEMPI_CALL" => print(name, name),
            (&["#pragma", ..], _) => {}
            (&["typedef", "struct", name, "{"], _) => structure = Some(name),
            (&["}", name], Some(_)) => {
                print(&format!("size_of::<{name}>()"), &format!("sizeof({name})"));
                structure = None;
            }
            (&[.., field], Some(name)) => {
                print(
                    &format!("offset_of!({name},{field})"),
                    &format!("offsetof({name}, {field})"),
                );
                print("field", &format!("sizeof((({name} *)0)->{field})"));
            }
            _ if in_function || line.contains('(') => {
                if let Some(name) = words.iter().find(|word| word.starts_with("tempi_")) {
                    print(name, &format!("(linked = (void (*)(void)){name}) != 0"));
                }
                writeln!(declarations, "{line}").unwrap();
                in_function = !line.ends_with(';');
            }
            _ => {}
        }
    }
    let includes = "#include <stddef.h>\n#include <stdio.h>\n#include \"tempi.h\"";
    let main = format!("int main(void) {{\n{body}return 0;\n}}");
    format!("{includes}\n{declarations}\nvoid (*volatile linked)(void);\n{main}\n")
}

/// Rust that compiles only if its structures are laid out as the program `printed`.
pub fn rust_assertions(printed: &str) -> String {
    let layouts =
        printed.lines().filter(|line| line.starts_with("size_of") || line.starts_with("offset_of"));
    let check = |line: &str| format!("const _: () = assert!({});\n", line.replace(' ', " == "));
    let checks: String = layouts.map(check).collect();
    format!("#![no_std]\nuse core::mem::offset_of;\nuse tempi_mining::*;\n{checks}")
}
