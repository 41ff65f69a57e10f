use html_escape::encode_text;
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};

use super::{Listed, Report};

/// An earlier report is known by these two, so neither may change.
const OPENING: &str = "<!doctype html>\n<html lang=\"en\"><meta charset=\"utf-8\">";
const LEGEND: &str = "</p><small>Brackets and bars are 95% intervals.</small>\n";
const STYLE: &str = "
:root { color-scheme: dark; }
body { max-width: 1500px; margin: 40px auto; padding: 0 20px; background: #14111b; color: #efe9f5; font: 15px / 1.5 system-ui, sans-serif; }
h1 + p { color: #ffa23a; font-size: 19px; }
h2 { margin: 32px 0 8px; font-size: 16px; }
div { overflow-x: auto; }
table { border-collapse: collapse; font-variant-numeric: tabular-nums; }
th, td { padding: 4px 18px 4px 0; border-bottom: 1px solid #3a3249; text-align: left; white-space: nowrap; }
th, small { color: #a59bb8; font-weight: 400; }
svg { max-width: 100%; height: auto; border-radius: 10px; }
a[href] { color: #6cc7ff; }
summary { cursor: pointer; }";

fn table(rows: impl Iterator<Item = Vec<String>>) -> String {
    let row = |(index, cells): (usize, Vec<String>)| {
        let tag = if index == 0 { "th" } else { "td" };
        format!(
            "<tr>{}</tr>\n",
            cells.iter().map(|cell| format!("<{tag}>{cell}</{tag}>")).collect::<String>()
        )
    };
    format!("<div><table>\n{}</table></div>\n", rows.enumerate().map(row).collect::<String>())
}

impl Report {
    /// Whether a file that starts like this was written by [`Report::html`].
    pub(crate) fn is_html(start: &[u8]) -> bool {
        let start = String::from_utf8_lossy(start);
        start.starts_with(OPENING) && start.contains(LEGEND)
    }

    /// One page that needs no other file. Its replays' names link nowhere, since only a studio's own page knows where
    /// that studio is: it turns each `data-replay` into an address as it saves the report.
    pub fn html(&self) -> String {
        let (title, headline) = (encode_text(&self.title), encode_text(&self.headline));
        let mut page = format!(
            "{OPENING}<meta name=\"viewport\" content=\"width=device-width\">\n\
             <title>{title}</title><style>{STYLE}</style>\n<h1>{title}</h1><p>{headline}{LEGEND}"
        );
        let escaped = |row: Vec<String>| row.iter().map(|text| encode_text(text).into_owned()).collect();
        for it in &self.tables {
            page +=
                &format!("<h2>{}</h2>{}", encode_text(&it.title), table(it.texts().into_iter().map(escaped)));
        }
        for plot in &self.plots {
            page += &format!("<h2>{}</h2>{}", encode_text(&plot.title), plot.svg());
        }
        page += "<h2>Matches</h2>";
        let has_replays = self.matches.iter().all(|listed| !listed.replay.is_empty());
        if has_replays {
            page += "<p><small>To open a match, give its replay's name to <code>cunning replay</code> or \
                     <code>cunning why</code>, in the folder that the job ran in.</small></p>\n";
        }
        let columns = 2 + usize::from(has_replays);
        for group in self.matches.chunk_by(|a, b| (a.forfeited, &a.lineup) == (b.forfeited, &b.lineup)) {
            let row = |Listed { seed, result, replay, .. }: &Listed| {
                let link = format!(
                    "<a data-replay=\"{}\">{}</a>",
                    utf8_percent_encode(replay, NON_ALPHANUMERIC),
                    encode_text(replay)
                );
                [seed.clone(), encode_text(result).replace('\n', "<br>"), link][..columns].to_vec()
            };
            let rows = [["seed", "result", "replay"].map(str::to_owned)[..columns].to_vec()]
                .into_iter()
                .chain(group.iter().map(row));
            let (lineup, kind) =
                (encode_text(&group[0].lineup), if group[0].forfeited { "forfeited" } else { "played" });
            page += &format!(
                "<details><summary>{lineup} <small>{} {kind}</small></summary>{}</details>\n",
                group.len(),
                table(rows)
            );
        }
        page + "</html>\n"
    }
}
