//! A budget as one HTML page that has no scripts and fetches nothing.

use super::{Report, plot, plot::Curve};
use crate::output::Escaped;
use castwork::{Budget, ByteSize, Section, Stats, StoreName};
use std::collections::BTreeMap;
use std::fmt::{self, Display, Formatter};

/// How many colours `page.css` has.
const COLOURS: usize = 8;

pub struct Page<'a> {
    pub title: &'a str,
    pub report: &'a Report<'a>,
    pub curves: &'a BTreeMap<StoreName, Vec<Curve>>,
    pub max: Option<u64>,
}

/// Text from a file, fit for an element or a quoted attribute.
fn text(text: &str) -> String {
    html_escape::encode_quoted_attribute(&Escaped(text).to_string()).into_owned()
}

/// `1234567` as `1,234,567`.
fn grouped(number: u64) -> String {
    match number {
        ..1000 => number.to_string(),
        _ => format!("{},{:03}", grouped(number / 1000), number % 1000),
    }
}

fn percent(part: usize, whole: usize) -> f64 {
    100.0 * part as f64 / whole.max(1) as f64
}

impl Display for Page<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Self { report: report @ &Report { budget, .. }, max, .. } = *self;
        let (title, style) = (text(self.title), include_str!("page.css"));
        write!(
            f,
            r#"<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>Memory budget of {title}</title>
<style>
{style}</style>
<h1>Memory budget <small>{title}</small></h1>
"#
        )?;
        if let Some(excess) = super::excess(budget.bytes, max) {
            writeln!(f, r#"<p class="over">The arena {excess}.</p>"#)?;
        }
        let free = budget.sections.iter().map(|section| section.free).sum();
        writeln!(f, "<dl>")?;
        for (name, bytes) in [
            ("Arena", budget.bytes),
            ("Free in it", free),
            ("Change tracking, beside it", budget.tracking_bytes),
            ("History, beside it", budget.history_bytes),
        ] {
            writeln!(f, "<div><dt>{name}<dd>{}</div>", ByteSize(bytes))?;
        }
        writeln!(f, "</dl>")?;
        if let Some(growth) = &report.growth {
            writeln!(f, "<h2>Grown since the baseline</h2><ul>")?;
            growth.iter().try_for_each(|it| writeln!(f, "<li>{}", text(&it.to_string())))?;
            writeln!(f, "{}</ul>", if growth.is_empty() { "<li>Nothing" } else { "" })?;
        }
        map(f, budget)?;
        table(f, report)?;
        plots(f, budget, self.curves)
    }
}

fn plots(
    f: &mut Formatter<'_>,
    budget: &Budget,
    curves: &BTreeMap<StoreName, Vec<Curve>>,
) -> fmt::Result {
    let Some(ticks) = curves.values().flatten().map(|curve| curve.ticks).max() else {
        return Ok(());
    };
    writeln!(
        f,
        r#"<h2>Populations</h2><p class="key">Over {} ticks, with a line for each replay. The dashes are the capacity.<div class="plots">"#,
        grouped(ticks)
    )?;
    for (stats, colour) in coloured(budget).flat_map(|(_, stores)| stores) {
        let Some(curves) = curves.get(&stats.name) else { continue };
        let [peak, capacity] = [stats.peak, stats.capacity].map(|count| grouped(count as u64));
        let class = if stats.rejected > 0 { "alert" } else { "note" };
        write!(
            f,
            r#"<figure class="c{colour}"><figcaption><b>{}</b><span class="{class}">peak {peak} of {capacity}</span></figcaption>"#,
            text(&stats.label)
        )?;
        plot::draw(f, curves, stats.capacity, ticks)?;
        writeln!(f, "</figure>")?;
    }
    writeln!(f, "</div>")
}

/// Each section with its stores, and each store with its colour.
fn coloured(
    budget: &Budget,
) -> impl Iterator<Item = (&Section, impl Iterator<Item = (&Stats, usize)>)> {
    budget.sections.iter().scan(0, |count, section| {
        let colours = (*count..).map(|row| row % COLOURS);
        *count += section.stores.len();
        Some((section, section.stores.iter().zip(colours)))
    })
}

fn heading(section: &Section) -> String {
    let name = section.carve.map_or("Arena".into(), |name| format!("Carve {name}"));
    format!("{name}: {}, {} free", ByteSize(section.bytes), ByteSize(section.free))
}

/// How full a store is, as the variables that `page.css` draws.
fn fill(stats: &Stats) -> String {
    let [live, peak] = [stats.live, stats.peak].map(|count| percent(count, stats.capacity));
    format!("--live:{live:.2}%;--peak:{peak:.2}%")
}

/// A strip for each section, in which a store is as wide as its share of the bytes.
fn map(f: &mut Formatter<'_>, budget: &Budget) -> fmt::Result {
    writeln!(f, "<h2>Memory map</h2>")?;
    for (section, stores) in coloured(budget) {
        writeln!(f, r#"<h3>{}</h3><div class="map">"#, heading(section))?;
        let mut block = |class: &str, label: &str, bytes: usize, fill: &str| {
            let (label, size, share) =
                (text(label), ByteSize(bytes), percent(bytes, section.bytes));
            if bytes == 0 {
                return Ok(());
            }
            writeln!(
                f,
                r#"<div class="{class}" style="flex-grow:{share:.4};{fill}" title="{label}: {size}"><i></i><b>{label}</b><span>{size}</span></div>"#
            )
        };
        let mut carved = section.bytes - section.free;
        for (stats, colour) in stores {
            block(&format!("c{colour}"), &stats.label, stats.bytes, &fill(stats))?;
            carved -= stats.bytes;
        }
        block("carved", "carves", carved, "")?;
        block("free", "free", section.free, "")?;
        writeln!(f, "</div>")?;
    }
    writeln!(
        f,
        r#"<p class="key"><i style="--live:100%"></i>live <i style="--peak:100%"></i>needed at the peak <i></i>never needed</p>"#
    )
}

fn table(f: &mut Formatter<'_>, Report { budget, suggestions, .. }: &Report<'_>) -> fmt::Result {
    writeln!(f, r#"<h2>Stores</h2><div class="scroll"><table><thead><tr>"#)?;
    for column in [
        "Holds",
        "Store",
        "Live",
        "Peak",
        "Capacity",
        "Rejected",
        "Size",
        "Usage",
        "Notes",
        "Suggested",
    ] {
        write!(f, "<th>{column}")?;
    }
    for (section, stores) in coloured(budget) {
        writeln!(f, "<tbody>")?;
        if section.carve.is_some() {
            writeln!(f, r#"<tr><th colspan="10">{}"#, heading(section))?;
        }
        for (stats, colour) in stores {
            write!(f, r#"<tr class="c{colour}"><td>{}<td>{}"#, text(&stats.label), stats.name)?;
            for count in
                [stats.live as u64, stats.peak as u64, stats.capacity as u64, stats.rejected]
            {
                write!(f, "<td>{}", grouped(count))?;
            }
            let (size, fill, notes) = (ByteSize(stats.bytes), fill(stats), stats.notes());
            let class = if stats.rejected > 0 { "alert" } else { "note" };
            writeln!(f, r#"<td>{size}<td><i style="{fill}"></i><td class="{class}">{notes}<td>"#)?;
            let change =
                suggestions.iter().find(|it| it.name == stats.name && it.suggested != it.capacity);
            change.map_or(Ok(()), |it| write!(f, "{}", it.to_string().replace("->", "→")))?;
        }
    }
    writeln!(f, "</table></div>")
}
