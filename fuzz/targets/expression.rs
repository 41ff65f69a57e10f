#![no_main]

libfuzzer_sys::fuzz_target!(init: cunning_fuzz::sow("expression"), |text: &str| {
    let text = text.replace('&', "&amp;").replace('<', "&lt;").replace('"', "&quot;");
    for place in [
        format!(r#"<transition event="go" cond="{text}" target="b"/>"#),
        format!(r#"<onentry><log expr="{text}"/></onentry>"#),
        format!(r#"<onentry><assign location="hp" expr="{text}"/></onentry>"#),
    ] {
        cunning_fuzz::run_chart(&format!(
            r#"<scxml><datamodel><data id="hp" expr="3"/><data id="name" expr="'orc'"/><data id="ok" expr="true"/></datamodel>
            <state id="a">{place}</state><state id="b"/></scxml>"#
        ));
    }
});
