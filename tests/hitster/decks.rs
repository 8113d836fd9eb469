//! Decks, and the files they come in.

use proptest::prelude::*;
use spielbaum_hitster::file::{Error, Reader};
use spielbaum_hitster::{Deck, Edition};

use crate::model::seeded;

const COUNTS: [(i32, u32); 2] = [(1979, 1), (1987, 2)];

const SHEET: &str =
    "Nr.;Titel;Jahr\n1;Äpfel, Birnen;1987\n2;\"1999; \"\"live\"\"\";1979\n3;Jahr;1987\n";

fn read(text: &str) -> Result<(Vec<(i32, u32)>, u64), Error> {
    let file = Reader::new().read(text.as_bytes())?;
    Ok((file.deck().counts().to_vec(), file.skipped()))
}

#[test]
fn every_form_gives_the_same_deck() {
    let forms = [
        SHEET,
        "Year,Title\r\n1987,\"a, b\"\r\n\r\n1979,\"two\r\nlines\"\r\n,\r\n1987,c",
        "Title\tRelease Year\ra\t1987\rb\t1979\rc\t1987\r",
        "sep=;\nHits, nach Jahr;;\nStand: 1.2.2024;;\n;;\nTitel;Erscheinungsjahr;\na;1987,0;\nb; 1979 ;\nc;1987;\n",
        "Track Name,Added At,Album Release Date\na,2023-05-01T10:00:00Z,1987\nb,2023-05-01T10:00:00Z,1979-03\nc,2024-01-01T10:00:00Z,1987-03-07",
        "Titel,Hinzugefügt am,Veröffentlichungsdatum des Albums\na,01.05.2023,07.03.1987\nb,01.05.2023,1979\nc,01.05.2023,1987",
        "Song,Added At,Wann\na,2023-05-01,1987\nb,2023-05-01,1979\nc,2023-05-01,1987",
        "a,1987\n1999,1979\nc,1987",
        "Year,Title\n1987,a\nYear,Title\n1979,b\n1987,c",
        "year,count\n1979,1\n1987,2",
        "```csv\nyear,count\n1979,1E+00\n1987,2\nTotal,3\n```",
        "Title,Year\na,1979\nb,1987\nTotal,1987",
        "| Title | Year |\n| a | 1987 |\n| b | 1979 |\n| c | 1987 |",
        r#"[{"title": "a", "year": 1987}, {"year": "1979"}, {"year": 1987.0, "tags": [1]}]"#,
        r#"{"name": "x", "tags": ["pop"], "songs": [{"Year": 1987}, {"Year": 1979}, {"Year": 1987}]}"#,
        r#"{"a": {"year": 1987}, "b": {"year": 1979}, "c": {"year": 1987}}"#,
        r#"{"items": [{"added_at": "2020-01-01", "album": {"release_date": "1987-03"}},
            {"album": {"release_date": "1979"}}, {"album": {"release_date": "1987"}}]}"#,
        "{\"year\": 1987}\n{\"year\": 1979}\n{\"year\": 1987}\n",
        "[1987, 1979, \"1987\"]",
        "1987\n1979\n\n1987\n",
        "Our deck\n1987\n1979\n1987\n",
        "Years\n1987, 1979, 1987\n",
        "1987, 1979\n1987",
        "1987 1979 1987",
        r#"{"name": "Party", "tags": ["1980s", "2000"], "songs": [{"year": 1987}, {"year": 1979}, {"year": 1987}]}"#,
        r#"{"moods": ["1980s", "Hits of 1999"], "songs": [1987, 1979, 1987]}"#,
        r#"{"Hello": {"year": 1987}, "Hello": {"year": 1979}, "c": {"year": 1987}}"#,
        "Title, Artist, Year, Plays\n\"A\", \"Crosby, Stills\", 1979, 2000\n\"B\", \"C\", 1987, 1500\nD, E, 1987, 7",
        "Title\tYear\n\"Heroes\t1979\nC\t1987\nMix 12\"\t1987",
        "Title,Year\nHello, Goodbye,1979\nLive 1999, part 2,1987\nc,1987,remastered 2005",
        "Title,Year\na,b,1979\nc,d,1987\ne,f,1987",
        "1,1987\n2,1979\n3,1987",
        "Jahr;Stück;Anteil\n1979;1;33,3 %\n1987;2;66,7 %",
        "year,count,note\n1979,1,so few\n1987,2,",
        "Title,Year,Count\na,1987,5\nb,1979,6\nc,1987,7",
        "Year,Songs\n1987,a\n1979,b\n1987,c",
    ];
    for form in forms {
        assert_eq!(read(form), Ok((COUNTS.to_vec(), 0)), "{form}");
    }
}

#[test]
fn every_encoding_gives_the_same_deck() {
    let text = SHEET.replace("Jahr\n1", "Veröffentlichung\n1");
    let marked = format!("\u{feff}{text}");
    let encodings: [Vec<u8>; 4] = [
        text.chars().map(|c| c as u8).collect(),
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        marked.into_bytes(),
    ];
    for bytes in encodings {
        let file = Reader::new().read(&bytes).unwrap();
        assert_eq!(
            (file.deck().counts(), file.year_column()),
            (&COUNTS[..], Some("Veröffentlichung"))
        );
    }
}

#[test]
fn cards_without_a_year_are_skipped_and_counted() {
    let file = Reader::new().read(b"Title,Release Date\na,\n\nb,0000\nc,1987\nd,soon\n").unwrap();
    assert_eq!(
        (file.deck().cards(), file.skipped(), file.skipped_lines()),
        (Some(1), 3, &[2, 4, 6][..])
    );
    assert_eq!(
        read(r#"[{"year": null}, {"title": "a"}, {"year": 1987}]"#),
        Ok((vec![(1987, 1)], 2))
    );
}

#[test]
fn two_year_columns_are_both_named_and_one_can_be_chosen() {
    let text = "Title,Year,Album Release Date\na,1987,2005-01-01\n";
    let columns = vec!["Year".to_owned(), "Album Release Date".to_owned()];
    assert!(matches!(read(text), Err(Error::TwoYears { columns: found, .. }) if found == columns));
    let chosen =
        |name| Reader::new().with_year_column(name).read(text.as_bytes()).map(|f| f.deck().first());
    assert_eq!([" year", "album release date", "3"].map(chosen), [Ok(1987), Ok(2005), Ok(2005)]);
    assert!(matches!(chosen("Jahr"), Err(Error::NoColumn { .. })));
    let unnamed = vec!["2".to_owned(), "3".to_owned()];
    assert!(
        matches!(read("a,1987,2005\nb,1988,2006"), Err(Error::TwoYears { columns, .. }) if columns == unnamed)
    );
}

#[test]
fn one_of_several_editions_can_be_chosen() {
    let json = r#"{"Base": [{"year": 1987}], "Party Mix": [{"year": 1979}, {"year": 1990}]}"#;
    let sheet = "Ausgabe;Jahr\nBase;1987\nParty Mix;1979\nParty Mix;1990\n";
    for text in [sheet, &sheet.replace("Ausgabe", "Pack"), json] {
        let all = Reader::new().read(text.as_bytes()).unwrap();
        assert_eq!(
            (all.deck().cards(), all.editions().join("+")),
            (Some(3), "Base+Party Mix".into())
        );
        let chosen =
            |name| Reader::new().with_edition(name).read(text.as_bytes()).map(|f| f.deck().cards());
        assert_eq!(chosen("party-mix"), Ok(Some(2)));
        assert!(matches!(chosen("Rock"), Err(Error::NoEdition { .. })));
    }
}

#[test]
fn what_cannot_be_read_is_named() {
    let cases = [
        ("", "no column holds years"),
        ("Title,Added At\na,2023-05-01\n", "\"Title\", \"Added At\""),
        ("Title,Year,Plays\na,,1999\n", "no column holds years"),
        ("Title,Year\na,1970\n\"b,1987\nc,1988\n", "line 3: a quotation mark"),
        (
            "Title,Release Date\na,1987\nb,07.03.87\n",
            "line 3: \"07.03.87\" has a year of two digits",
        ),
        ("[{\"year\": 1987},", "not valid JSON"),
        ("// ours\n[{\"year\": 1987}]", "not valid JSON"),
        (
            "Title,Release Date\na,31843\n",
            "line 2: \"31843\" looks like a spreadsheet's day number",
        ),
        ("year,count\n1987,1.000", "is not a whole number"),
        ("Title,Year\na,1970\nb,1999,1982", "line 3: \"1982\" is a cell too many"),
        ("Title,Artist,Year,Plays\na,b,1970,5\nc,1969,2000", "line 3: \"1969\" may be the year"),
        ("year,count\n1987,1,000", "line 2: \"000\" is a cell too many"),
        ("1987,3\n1990,2", "line 1: \"3\" may count cards"),
        ("1987 3\n1990 2", "line 1: \"1987 3\" may count cards"),
        ("[[1987, 3], [1990, 2]]", "may count cards"),
        ("1987,#VALUE!\n1990,2", "may count cards"),
        ("year,count,share\n1987,#VALUE!,0.5\n1990,2,0.5", "\"#VALUE!\" is not a whole number"),
        ("a,1970\nb,1980\nTitle,Year\nz,1990", "line 1: \"1970\" stands above"),
        (r#"[{"year": 1987, "year": 1990}]"#, "is given twice"),
        ("PK\u{3}\u{4}\0\0", "not a text file"),
        ("year,count\n1987,100001", "the limit is 100000"),
    ];
    for (text, cause) in cases {
        let message = read(text).unwrap_err().to_string();
        assert!(message.contains(cause), "{text:?}: {message}");
    }
}

#[test]
fn a_list_on_one_line_may_be_long_and_mistyped() {
    assert_eq!(read(&"1987, ".repeat(3_000)), Ok((vec![(1987, 3_000)], 0)));
    assert_eq!(read("1987 1979 19x7\n1987 1979"), Ok((vec![(1979, 2), (1987, 2)], 1)));
}

#[test]
fn reading_keeps_to_its_budget() {
    let budget = spielbaum_core::Budget::new().with_memory(1 << 20);
    for (row, rows) in [("a,1987\n", 5_000), ("{\"year\": 1987}\n", 2_000)] {
        let read = |rows| Reader::new().read_within(row.repeat(rows).as_bytes(), &budget);
        assert_eq!(read(rows).unwrap().deck().cards(), Some(rows as u32));
        assert!(matches!(read(4 * rows), Err(Error::Deck(spielbaum_hitster::Error::Limit(_)))));
    }
}

#[test]
fn the_editions_have_their_printed_sizes() {
    let cards: Vec<_> = Edition::ALL.iter().filter_map(|edition| edition.deck().cards()).collect();
    assert_eq!(cards, [308, 308, 308, 308, 154, 154]);
    assert_eq!((Edition::Original.deck().first(), Edition::Original.deck().last()), (1908, 2021));
    assert_eq!(Edition::from_name(" Summer Party"), Some(Edition::SummerParty));
}

#[test]
fn decks_past_their_limits_are_refused() {
    assert!(Deck::from_years([]).is_err() && Deck::from_years([i32::MIN, i32::MAX]).is_err());
    assert!(Deck::between(i32::MIN..=i32::MAX).is_err() && Deck::uniform(u32::MAX).is_err());
}

#[test]
fn serde_goes_through_the_checks() {
    for deck in [Edition::Bayern1.deck(), Deck::uniform(8).unwrap()] {
        assert_eq!(
            serde_json::from_str::<Deck>(&serde_json::to_string(&deck).unwrap()).unwrap(),
            deck
        );
    }
    assert!(serde_json::from_str::<Deck>(r#"{"cards": []}"#).is_err());
    let rules = r#"{"tokens": 0, "cap": 5, "earn": "placed"}"#;
    assert!(serde_json::from_str::<spielbaum_hitster::Rules>(rules).is_err());
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn titles_never_change_the_deck(
        songs in prop::collection::vec(("([a ,;|\t\"ü]|1999|Year){0,6}", 1900..2030_i32), 1..8),
        delimiter in prop::sample::select(&[",", ";", "\t"][..]),
        year_first: bool,
    ) {
        let line = |title: &str, year: &str| {
            let quoted = title.contains('"') || title.contains(delimiter);
            let title = if quoted { format!("\"{}\"", title.replace('"', "\"\"")) } else { title.to_owned() };
            if year_first { format!("{year}{delimiter}{title}\n") } else { format!("{title}{delimiter}{year}\n") }
        };
        let rows = songs.iter().map(|(title, year)| line(title, &year.to_string()));
        let text = line("Title", "Year") + &rows.collect::<String>();
        let deck = Deck::from_years(songs.iter().map(|song| song.1)).unwrap();
        prop_assert_eq!(read(&text), Ok((deck.counts().to_vec(), 0)), "{}", text);
    }

    #[test]
    fn no_changed_or_added_song_goes_unnoticed(
        mut songs in prop::collection::vec(("[a-c][a-c ,\"]{0,4}", 1900..2030_i32), 1..6),
        form in 0..4_usize,
        at: prop::sample::Index,
        year in 1900..2030_i32,
        adds: bool,
    ) {
        // Titles are written carelessly, with no regard to the delimiter.
        let written = |songs: &[(String, i32)]| {
            let rows = songs.iter().map(|(title, year)| match form {
                0 => format!("{title},{year},1500\n"),
                1 => format!("{title}\t{year}\n"),
                2 => format!("\"{}\" , {year}\n", title.replace('"', "\"\"")),
                _ => format!("{{\"title\": {title:?}, \"year\": {year}}},"),
            });
            let head = ["Title,Year,Plays\n", "Title\tYear\n", "Title, Year\n", r#"{"tags": ["1980s"], "songs": ["#];
            let text = head[form].to_owned() + rows.collect::<String>().trim_end_matches(',');
            if form == 3 { text + "]}" } else { text }
        };
        let at = at.index(songs.len());
        if adds { songs.insert(at, (songs[at].0.clone(), year)) } else { songs[at].1 = year }
        let deck = Deck::from_years(songs.iter().map(|song| song.1)).unwrap();
        match read(&written(&songs)) {
            Ok(found) => prop_assert_eq!(found, (deck.counts().to_vec(), 0), "{}", written(&songs)),
            Err(error) => prop_assert!(form == 0, "{error}: {}", written(&songs)),
        }
    }

    #[test]
    fn no_text_makes_the_reader_panic(text in "([\\[\\]{}\",;:\n\t ä.-]|1987|07|year|count){0,24}") {
        prop_assert!(read(&text).ok().is_none_or(|(counts, _)| !counts.is_empty()));
    }
}
