//! Writes the parameters of a method descriptor or generic signature as Java source does.

/// Bounds the recursion on type arguments.
const MAX_NESTING: usize = 64;

/// `None` if the text is malformed.
pub fn parameters(signature: &str) -> Option<Vec<String>> {
    // Type parameters come first, and hold no parenthesis.
    let mut rest = signature.split_once('(')?.1;
    let mut types = Vec::new();
    while !rest.starts_with(')') {
        let mut java = String::new();
        rest = write_type(rest, &mut java, 0)?;
        types.push(java);
    }
    Some(types)
}

/// Returns what follows the type.
fn write_type<'a>(text: &'a str, java: &mut String, nesting: usize) -> Option<&'a str> {
    let element = text.trim_start_matches('[');
    let (letter, mut rest) = element.split_at_checked(1)?;
    match letter {
        "L" => rest = write_class(rest, java, nesting)?,
        "T" => {
            let name;
            (name, rest) = rest.split_once(';')?;
            java.push_str(name);
        }
        _ => {
            let names = ["boolean", "byte", "char", "short", "int", "long", "float", "double"];
            java.push_str(names["ZBCSIJFD".find(letter)?]);
        }
    }
    java.extend(std::iter::repeat_n("[]", text.len() - element.len()));
    Some(rest)
}

fn write_class<'a>(mut rest: &'a str, java: &mut String, nesting: usize) -> Option<&'a str> {
    loop {
        let (name, after) = rest.split_at(rest.find([';', '<'])?);
        java.push_str(&name.replace('/', "."));
        if let Some(after) = after.strip_prefix(';') {
            return Some(after);
        }
        rest = write_arguments(
            &after[1..],
            java,
            Some(nesting + 1).filter(|nesting| *nesting <= MAX_NESTING)?,
        )?;
    }
}

fn write_arguments<'a>(mut rest: &'a str, java: &mut String, nesting: usize) -> Option<&'a str> {
    let mut separator = "<";
    while !rest.starts_with('>') {
        java.push_str(std::mem::replace(&mut separator, ", "));
        let (wildcard, bound) = match rest.split_at_checked(1)? {
            ("*", after) => {
                java.push('?');
                rest = after;
                continue;
            }
            ("+", bound) => ("? extends ", bound),
            ("-", bound) => ("? super ", bound),
            _ => ("", rest),
        };
        java.push_str(wildcard);
        rest = write_type(bound, java, nesting)?;
    }
    java.push('>');
    Some(&rest[1..])
}
