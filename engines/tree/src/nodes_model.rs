//! `TreeNodesModel`, in which Groot2 and BehaviorTree.CPP describe a host's nodes.

use std::collections::BTreeSet;

use cunning_core::{Direction, HostDeclaration, Parameter, Port, Problem, Role, Source};
use cunning_expr::Type;
use html_escape::{encode_double_quoted_attribute, encode_text};

use crate::load::built_in;
use crate::load::files::Document;
use crate::load::host_words::{RESULT, node_name};
use crate::load::xml::Element;

const PORTS: [(&str, Direction); 4] = [
    ("input_port", Direction::In),
    ("output_port", Direction::Out),
    ("inout_port", Direction::InOut),
    ("bidirectional_port", Direction::InOut),
];
/// The attribute `cunning` says which kind of word a node stands for, so that a model can be read back as a manifest.
const WORDS: [(&str, Role, bool); 5] = [
    ("fact", Role::Fact, false),
    ("function", Role::Function, false),
    ("action", Role::Action, false),
    ("running action", Role::Action, true),
    ("event", Role::Event, false),
];
/// Editors know BehaviorTree.CPP's own nodes, but not these.
const ADDED_NODES: &str = r#"    <Control ID="Choose">
      <input_port name="file" type="string">The file of weights or cases.</input_port>
      <input_port name="choice" type="string">The lottery. Each of its options is the name of a child.</input_port>
    </Control>
    <Action ID="Achieve">
      <input_port name="file" type="string">The file of plans.</input_port>
      <input_port name="goal" type="string">Such as guard(post).</input_port>
    </Action>
"#;

pub(crate) fn read_port(element: &Element) -> Option<Parameter> {
    let direction = PORTS.iter().find(|port| port.0 == element.tag)?.1;
    let default = element.attribute("default").map(|default| default.text.clone());
    Some(Parameter {
        port: Some(Port { direction, default, about: element.text.clone() }),
        choices: element
            .value("choices")
            .iter()
            .flat_map(|list| list.split(';'))
            .map(str::to_owned)
            .collect(),
        ..Parameter::new(element.value("name")?, element.value("type").unwrap_or_default())
    })
}

/// The nodes that a file's `<TreeNodesModel>` describes, as a host's words. `None` if it has no such element.
pub fn read_nodes_model(source: &Source) -> Result<Option<Vec<HostDeclaration>>, Problem> {
    let document = Document::read(source)?;
    let mut models = document.root.children_named("TreeNodesModel").peekable();
    if models.peek().is_none() {
        return Ok(None);
    }
    let entries = models.flat_map(|model| &model.children).filter(|entry| !entry.is_subtree());
    // Some models list the built-in nodes too. In version 3, a leaf of such a name is the host's own.
    let is_built_in = |entry: &&Element| match entry.value("ID").unwrap_or_default() {
        "Choose" | "Achieve" => entry.children.iter().any(|port| port.value("name") == Some("file")),
        id => built_in::children_of(id).is_some_and(|count| *count.start() > 0 || !document.is_old),
    };
    entries
        .filter(|entry| !is_built_in(entry))
        .map(|entry| read_entry(entry, source))
        .collect::<Result<_, _>>()
        .map(Some)
}

fn read_entry(entry: &Element, source: &Source) -> Result<HostDeclaration, Problem> {
    let refusal = |element: &Element, message: String| source.error(element.span.clone(), message);
    let role = match &*entry.tag {
        "Action" | "Condition" => Role::Leaf,
        "Control" => Role::Control,
        "Decorator" => Role::Decorator,
        other => {
            let problem = refusal(entry, format!("a model cannot hold `<{other}>`"));
            return Err(problem.suggesting(other, ["Action", "Condition", "Control", "Decorator", "SubTree"]));
        }
    };
    let name = entry.value("ID").ok_or_else(|| refusal(entry, "this needs an `ID`".to_owned()))?;
    let about = entry.children_named("description").next().map_or("", |about| &about.text);
    let read = |port: &Element| {
        read_port(port).ok_or_else(|| refusal(port, "this is not a port with a `name`".to_owned()))
    };
    let ports = entry.children.iter().filter(|child| child.tag.ends_with("_port")).map(read);
    let mut word = HostDeclaration::new(role, name, ports.collect::<Result<_, _>>()?, about);
    word.runs = entry.tag == "Action";
    if let Some(&(_, role, runs)) = WORDS.iter().find(|known| Some(known.0) == entry.value("cunning")) {
        (word.role, word.runs) = (role, runs);
        if matches!(role, Role::Fact | Role::Function) {
            let result = word.parameters.pop_if(|_| entry.tag == "Action");
            word.gives = Some(result.map_or(Type::Boolean.to_string(), |result| result.kind));
        }
        word.name = entry.value("event").unwrap_or(name).to_owned();
        word.parameters.iter_mut().for_each(|parameter| parameter.port = None);
    }
    Ok(word)
}

/// A file that describes a host's words as nodes, for Groot2's palette. Of words that share a name, it has the first.
pub fn write_nodes_model(words: &[HostDeclaration]) -> String {
    let mut written = BTreeSet::new();
    let named = words.iter().filter_map(|word| Some((node_name(word)?, word)));
    let entries: String =
        named.filter(|it| written.insert(it.0.clone())).map(|(id, word)| write_entry(&id, word)).collect();
    format!(
        "<root BTCPP_format=\"4\">\n  <TreeNodesModel>\n{entries}{ADDED_NODES}  </TreeNodesModel>\n</root>\n"
    )
}

fn attribute(name: &str, value: Option<&str>) -> String {
    value.map(|value| format!(" {name}=\"{}\"", encode_double_quoted_attribute(value))).unwrap_or_default()
}

fn write_entry(id: &str, word: &HostDeclaration) -> String {
    let result = word.gives.as_deref().filter(|&kind| kind != Type::Boolean.to_string());
    let tag = match word.role {
        Role::Control => "Control",
        Role::Decorator => "Decorator",
        _ if word.role == Role::Action || word.runs || result.is_some() => "Action",
        _ => "Condition",
    };
    let own = WORDS.iter().find(|known| (known.1, known.2) == (word.role, word.runs)).map(|known| known.0);
    let event = (word.role == Role::Event).then_some(&*word.name);
    let mut text = format!(
        "    <{tag}{}{}{}>\n",
        attribute("ID", Some(id)),
        attribute("cunning", own),
        attribute("event", event)
    );
    let usual = if event.is_some() { Direction::Out } else { Direction::In };
    text.extend(word.parameters.iter().map(|parameter| write_port(parameter, usual)));
    text.extend(result.map(|kind| write_port(&Parameter::new(RESULT, kind), Direction::Out)));
    if !word.about.is_empty() {
        text += &format!("      <description>{}</description>\n", encode_text(&word.about));
    }
    text + &format!("    </{tag}>\n")
}

fn write_port(parameter: &Parameter, usual: Direction) -> String {
    let (port, choices) = (parameter.port.as_ref(), parameter.choices.join(";"));
    let direction = port.map_or(usual, |port| port.direction);
    let tag = PORTS.iter().find(|known| known.1 == direction).map_or("", |known| known.0);
    let attributes = [
        attribute("name", Some(&parameter.name)),
        attribute("type", Some(&*parameter.kind).filter(|kind| !kind.is_empty())),
        attribute("default", port.and_then(|port| port.default.as_deref())),
        attribute("choices", Some(&*choices).filter(|choices| !choices.is_empty())),
    ];
    match port.map_or("", |port| &port.about) {
        "" => format!("      <{tag}{}/>\n", attributes.concat()),
        about => format!("      <{tag}{}>{}</{tag}>\n", attributes.concat(), encode_text(about)),
    }
}
