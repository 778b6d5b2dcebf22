//! The rows that each mode of `scan` prints.

use super::*;
use std::collections::BTreeMap;

fn rows(class: &[u8], arguments: &str) -> String {
    scan("A.class", class, arguments).expect(0, &[]).stdout
}

#[test]
fn instruction_counts_agree_with_javap() {
    let sandbox = Sandbox::new();
    std::fs::write(sandbox.path("A.class"), awkward()).unwrap();
    let mut javap = Command::new(REAL_JDK.join("bin/javap"));
    let listing = ran(javap
        .args(["-c", "-p", "A.class"])
        .current_dir(sandbox.path(""))
        .env("LC_ALL", "C.UTF-8"))
    .stdout;
    assert!(["iinc_w", "tableswitch", "lookupswitch"].iter().all(|due| listing.contains(due)));
    let mut expected = BTreeMap::<String, u64>::new();
    for (offset, rest) in listing.lines().filter_map(|line| line.trim().split_once(": ")) {
        if offset.parse::<u16>().is_ok() && rest.starts_with(char::is_alphabetic) {
            *expected
                .entry(rest.split(' ').next().unwrap().replace("iinc_w", "iinc"))
                .or_default() += 1;
        }
    }
    let counted = rows(awkward(), "--mode=instructionCount");
    let counted = counted.lines().map(|row| row.split_once(',').unwrap());
    assert_eq!(
        counted
            .map(|(name, count)| (name.to_owned(), count.parse().unwrap()))
            .collect::<BTreeMap<_, _>>(),
        expected
    );
}

#[test]
fn allocations_are_grouped_by_opcode_and_ranked() {
    let expected = r#""new","java.lang.Object",1
"new","java.lang.StringBuilder",1
"newarray","int",3
"newarray","boolean",1
"newarray","byte",1
"newarray","char",1
"newarray","double",1
"newarray","float",1
"newarray","long",1
"newarray","short",1
"anewarray","[Ljava.lang.String;",1
"anewarray","java.lang.Object",1
"multianewarray","[[I",1
"multianewarray","[[[Ljava.lang.String;",1
"#;
    assert_eq!(rows(awkward(), "--mode=allocationCount --limit=0"), expected);
    let lines: Vec<&str> = expected.lines().collect();
    assert_eq!(
        rows(awkward(), "--mode=ALLOCATIONCOUNT --limit 1").lines().collect::<Vec<_>>(),
        [0, 2, 10, 12].map(|row| lines[row])
    );
}

#[test]
fn calls_name_their_class_unless_they_are_dynamic() {
    let expected = r#""invokevirtual","[I.clone()",1
"invokespecial","java.lang.Object.<init>()",2
"invokespecial","java.lang.StringBuilder.<init>()",1
"invokedynamic","get()",1
"#;
    assert_eq!(rows(awkward(), "--mode=invokeCount"), expected);
}

/// `pick` is iload_1, ifeq, iconst_1, goto, aload_0, getfield, ireturn, in 13 bytes.
#[test]
fn sizes_leave_out_static_initialisers() {
    let (constructor, pick) =
        ("\"other\",\"Tiny\",\"Tiny\",\"\",5\n", "\"other\",\"Tiny\",\"pick\",\"boolean\",13\n");
    assert_eq!(rows(tiny(), "--mode=maxMethodSize --limit=5"), format!("{pick}{constructor}"));
    assert_eq!(rows(tiny(), "--mode=maxMethodSize --limit=6"), pick);
    assert_eq!(rows(tiny(), "--mode=methodLength --length=5"), constructor);
    assert_eq!(rows(tiny(), "--mode=methodSizeHisto"), "5,1\n13,1\n");
}

#[test]
fn sequences_follow_goto_and_end_at_a_return() {
    let expected = "iload_1,ifeq,iconst_1,goto,ireturn,1\nnew,dup,invokespecial,pop,return,1\n";
    assert_eq!(rows(tiny(), "--mode=sequenceCount --length=5"), expected);
    assert_eq!(
        rows(tiny(), "--mode=sequenceSearch --sequence=goto,IRETURN"),
        "\"other.Tiny.pick(boolean)\",5\n"
    );
    assert!(
        rows(tiny(), "--mode=nextInstructionFreq")
            .starts_with("aload_0,getfield,1\naload_0,invokespecial,1\ndup,")
    );
    assert!(
        rows(tiny(), "--mode=nextInstructionFreq --limit=1")
            .starts_with("aload_0,getfield,1\ndup,")
    );
}

#[test]
fn methods_are_named_as_in_their_source() {
    let expected = "\"sample.Awkward.<clinit>()\",0\n\"sample.Awkward.café𝒜(java.util.Map<? extends T, \
        java.util.List<int[]>>,java.util.Map$Entry<?, ? super T>,T[],long...)\",0\n";
    assert_eq!(rows(awkward(), "--mode=sequenceSearch --sequence=new,dup"), expected);
}

#[test]
fn names_stay_text_in_each_format() {
    let class = replaced(tiny(), "pick", "\"\n,\x1b");
    let formatted =
        |format| rows(&class, &format!("--mode=methodLength --length=13 --format={format}"));
    assert_eq!(formatted("csv"), "\"other\",\"Tiny\",\"\"\"\n,\x1b\",\"boolean\",13\n");
    let expected = serde_json::json!([{"package": "other", "class": "Tiny", "method": "\"\n,\x1b", "parameters": "boolean", "size": 13}]);
    assert_eq!(serde_json::from_str::<serde_json::Value>(&formatted("json")).unwrap(), expected);
    assert_eq!(
        formatted("table"),
        "package  class  method      parameters  size\nother    Tiny   \"\\n,\\u{1b}  boolean       13\n"
    );
}

#[test]
fn packages_match_by_prefix_and_verbose_names_the_classes() {
    let both =
        jar(&[("BOOT-INF/classes/other/Tiny.class", tiny()), ("sample/Awkward.class", awkward())]);
    let ran = scan("a.jar", &both, "--mode=allocationCount --packages=none,other.* --verbose");
    assert_eq!((ran.stdout, ran.stderr), (objects(1), "class 1: other.Tiny\n".to_owned()));
}
