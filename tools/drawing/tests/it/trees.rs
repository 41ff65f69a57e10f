use std::sync::Arc;

use cunning_core::Source;
use cunning_drawing::{Drawing, ItemKind};
use cunning_runtime::{CompiledBrain, Words};
use serde_json::{Value, json};

use crate::File;

fn add(slot: Value, tag: &str) -> Value {
    json!({"type": "add", "slot": slot, "tag": tag, "attributes": []})
}

fn problems(source: &Source) -> Vec<String> {
    let found = CompiledBrain::inspect(std::slice::from_ref(source), &Arc::new(Words::none()));
    found.into_iter().map(|problem| problem.message).collect()
}

#[test]
fn a_tree_that_is_drawn_from_an_empty_file_reads_as_if_it_were_typed() {
    let mut file = File::new("brains/cat burglar.xml", "");
    file.edit(add(json!({"inside": "@CatBurglar"}), "Sequence"))
        .edit(add(json!({"inside": "@Sequence"}), "Sleep"))
        .edit(add(json!({"before": "@Sleep"}), "Script"))
        .edit(json!({"type": "set", "element": "@Script", "name": "code", "value": "wait := 1 < 2 ? 5 : 9"}))
        .edit(json!({"type": "set", "element": "@Sleep", "name": "msec", "value": "{wait}"}))
        .edit(json!({"type": "wrap", "element": "@Sleep", "tag": "Inverter", "attributes": []}))
        .edit(json!({"type": "setKind", "element": "@Inverter", "kind": "Repeat"}))
        .edit(json!({"type": "rename", "element": "@Repeat", "name": "lie low"}))
        .edit(json!({"type": "extract", "element": "@lie low"}));
    let tree = crate::diagram(&file.0).items.into_iter().rfind(|item| item.kind == ItemKind::Tree).unwrap();
    file.edit(json!({"type": "rename", "element": tree.element, "name": "Hide"}));
    let expected = r#"<root BTCPP_format="4" main_tree_to_execute="CatBurglar">
  <BehaviorTree ID="CatBurglar">
    <Sequence>
      <Script code="wait := 1 &lt; 2 ? 5 : 9"/>
      <SubTree ID="Hide" _autoremap="true"/>
    </Sequence>
  </BehaviorTree>

  <BehaviorTree ID="Hide">
    <Repeat name="lie low" num_cycles="2">
      <Sleep msec="{wait}"/>
    </Repeat>
  </BehaviorTree>
</root>
"#;
    assert_eq!(file.text(), expected);
    assert_eq!(problems(&file.0), [""; 0]);
    assert!(file.refusal(add(json!({"inside": "@Sleep"}), "Sleep")).contains("takes no child"));
    assert!(file.refusal(add(json!({"after": "@Sleep"}), "Sleep")).contains("only one child"));
}

#[test]
fn extracting_keeps_a_file_of_version_3_in_that_version() {
    let old =
        r#"<root><BehaviorTree ID="A"><Sequence><Action ID="Go" to="{x}"/></Sequence></BehaviorTree></root>"#;
    let mut file = File::new("old.xml", old);
    file.edit(json!({"type": "extract", "element": "@Go"}));
    assert!(file.text().contains(r#"<SubTree ID="Subtree" __shared_blackboard="true"/>"#), "{}", file.text());
}

#[test]
fn scripts_that_strict_xml_refuses_are_drawn_and_kept() {
    let text = r#"<root><!-- a -- b --><BehaviorTree ID="A"><Script code="a := 1 < 2 && true"/></BehaviorTree></root>"#;
    let mut file = File::new("loose.xml", text);
    file.edit(json!({"type": "rename", "element": "@Script", "name": "n"}));
    assert_eq!(file.text(), text.replace("<Script", "<Script name=\"n\""));
}

#[test]
fn the_palette_gives_each_built_in_node_the_ports_that_the_engine_takes() {
    let Drawing::Diagram { palette, .. } = cunning_drawing::draw(&Source::new("a.xml", ""), &[]).unwrap()
    else {
        panic!()
    };
    for node in palette.iter().filter(|node| node.kind != ItemKind::Subtree) {
        let ports = node.ports.iter().map(|port| {
            format!(" {}=\"{}\"", port.name, if port.starter.is_empty() { "1" } else { &port.starter })
        });
        let children = "<AlwaysSuccess/>".repeat(if node.most_children > 9 { 2 } else { node.most_children });
        let (name, ports) = (&node.name, ports.collect::<String>());
        let text = format!(
            r#"<root BTCPP_format="4"><BehaviorTree ID="A"><{name}{ports}>{children}</{name}></BehaviorTree></root>"#
        );
        let found = problems(&Source::new("a.xml", &text));
        assert!(
            found.iter().all(|it| !it.contains("port") && !it.contains("no node") && !it.contains("takes")),
            "{name}: {found:?}"
        );
    }
    let misspelt = r#"<root BTCPP_format="4"><BehaviorTree ID="A"><Sleep ms="1"/></BehaviorTree></root>"#;
    assert!(problems(&Source::new("a.xml", misspelt)).concat().contains("port"));
}
