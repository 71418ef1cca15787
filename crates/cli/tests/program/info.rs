use serde_json::{Value, json};

use crate::desk::Desk;

#[test]
fn counts_and_bounds_are_given_as_text_and_as_json() {
    let desk = Desk::new();
    let facts: Value = serde_json::from_str(&desk.ok("info cube.obj --json")).unwrap();
    assert_eq!([&facts["triangles"], &facts["instances"]], [12, 1]);
    assert_eq!(facts["bounds"], json!([[0.0, 0.0, 0.0], [2.0, 2.0, 2.0]]));
    assert!(desk.ok("info cube.obj").starts_with("triangles         12\n"));
}

#[test]
fn every_help_page_has_examples() {
    for command in ["", "render", "cast", "info", "compare"] {
        assert!(
            Desk::new()
                .ok(&format!("{command} --help"))
                .contains(&format!("Examples:\n  lantern {command}"))
        );
    }
}
