"""Word files: their numbering, tracked changes, tables and notes."""

import zipfile

import docx
import pytest
from docx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from drafts import diff, differences, told

from ccgcomp import CcgcompError
from ccgcomp.comparison.documents.files import read_versions
from ccgcomp.errors import LimitError

NAMES = nsdecls("w", "r", "a")
LEVELS = "".join(
    f'<w:lvl w:ilvl="{at}"><w:start w:val="1"/><w:numFmt w:val="{form}"/><w:lvlText w:val="{text}"/></w:lvl>'
    for at, (form, text) in enumerate(
        [("decimal", "%1."), ("decimal", "%1.%2"), ("lowerLetter", "(%3)"), ("lowerRoman", "(%4)")]
    )
)
NUMBERING = f"""<w:numbering {NAMES}><w:abstractNum w:abstractNumId="70">{LEVELS}</w:abstractNum>
<w:num w:numId="70"><w:abstractNumId w:val="70"/></w:num><w:num w:numId="71"><w:abstractNumId w:val="70"/>
<w:lvlOverride w:ilvl="0"><w:startOverride w:val="5"/></w:lvlOverride></w:num></w:numbering>"""


def run(text, effect=""):
    return f'<w:r><w:rPr>{effect}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def paragraph(content, level=None, more="", number=70):
    numbered = f'<w:numPr><w:ilvl w:val="{level}"/><w:numId w:val="{number}"/></w:numPr>'
    content = content if content.startswith("<") else run(content)
    return f"<w:p><w:pPr>{numbered * (level is not None)}{more}</w:pPr>{content}</w:p>"


def table(*rows):
    cells = ("".join(f"<w:tc>{paragraph(cell)}</w:tc>" for cell in row) for row in rows)
    return "<w:tbl>" + "".join(f"<w:tr>{row}</w:tr>" for row in cells) + "</w:tbl>"


@pytest.fixture
def saved(tmp_path):
    def save(*body, header="", note="", link="https://a.example", picture=b"1"):
        document = docx.Document()
        main = document.part
        main.numbering_part.element.extend(parse_xml(NUMBERING))
        document.styles["Heading 1"].element.pPr.get_or_add_numPr().get_or_add_numId().val = 70
        document.element.body[:0] = parse_xml(f"<w:body {NAMES}>{''.join(body)}</w:body>")
        notes = f'<w:footnotes {NAMES}><w:footnote w:id="7">{paragraph(note)}</w:footnote></w:footnotes>'
        part = Part(PackURI("/word/footnotes.xml"), CONTENT_TYPE.WML_FOOTNOTES, notes.encode())
        main.relate_to(part, RELATIONSHIP_TYPE.FOOTNOTES)
        main.load_rel(RELATIONSHIP_TYPE.HYPERLINK, link, "link", is_external=True)
        main.load_rel(
            RELATIONSHIP_TYPE.IMAGE, Part(PackURI("/word/a.png"), "image/png", picture), "picture"
        )
        document.sections[0].header.paragraphs[0].text = header
        document.save(path := tmp_path / f"{len(list(tmp_path.iterdir()))}.docx")
        return path

    return save


def text_of(path):
    return read_versions(path, path)[0].text


def test_automatic_numbers_are_counted_as_word_shows_them(saved):
    path = saved(
        paragraph("Rent", more='<w:pStyle w:val="Heading1"/>'),
        *(
            paragraph(text, level)
            for text, level in [
                ("You may:", 1),
                ("park; and", 2),
                ("keep:", 2),
                ("cats.", 3),
                ("Pay.", 1),
            ]
        ),
        paragraph("Later", 0, number=71),
        paragraph("Last", 0, number=71),
    )
    lines = [
        "1. Rent",
        "1.1 You may:",
        "(a) park; and",
        "(b) keep:",
        "(i) cats.",
        "1.2 Pay.",
        "5. Later",
        "6. Last",
    ]
    assert [line.strip() for line in text_of(path).splitlines()] == lines
    assert told(path, "# " + "\n".join(lines)) == []


def test_a_reference_follows_an_automatic_number(saved):
    old = saved(paragraph("See clause 2.", 0), paragraph("Pay rent.", 0))
    new = saved(
        paragraph("See clause 3.", 0), paragraph("Keys are lent.", 0), paragraph("Pay rent.", 0)
    )
    assert told(old, new) == [("added", None, "Keys are lent.")]


def test_tracked_changes_are_read_as_accepted(saved):
    gone = "<w:del><w:r><w:delText>shall</w:delText></w:r></w:del>"
    path = saved(
        paragraph(gone, 0, "<w:rPr><w:del/></w:rPr>"),
        paragraph("You ", 0, "<w:rPr><w:del/></w:rPr>"),
        paragraph(
            f"{gone}<w:ins>{run('may')}</w:ins><w:moveFrom>{run(' go')}</w:moveFrom>{run(' pay.')}",
            0,
        ),
        f"<w:sdt><w:sdtContent><w:ins>{paragraph('Sign.', 0)}</w:ins></w:sdtContent></w:sdt>",
    )
    assert text_of(path) == "1. You may pay.\n2. Sign.\n"


def test_bold_is_no_change_but_striking_out_and_raising_are(saved):
    old = saved(paragraph("Pay 102 now."))
    effects = "<w:b/>", "<w:strike/>", "<w:vanish/>", '<w:vertAlign w:val="superscript"/>'
    found = [
        len(told(old, saved(paragraph(run("Pay 10") + run("2", each) + run(" now.")))))
        for each in effects
    ]
    assert found == [0, 1, 1, 1]


def test_tables_notes_headers_links_and_pictures_are_compared(saved):
    def body(fee):
        return (
            paragraph(run("Fees are due.") + '<w:r><w:footnoteReference w:id="7"/></w:r>'),
            table(["Plan", "Fee"], ["Basic", fee]),
            paragraph(f'<w:hyperlink r:id="link">{run("Our terms")}</w:hyperlink>'),
            paragraph(
                run("The map ") + '<w:r><w:drawing><a:blip r:embed="picture"/></w:drawing></w:r>'
            ),
        )

    old = saved(*body("10"), header="Draft of May", note="Except in May.")
    new = saved(
        *body("12"),
        header="Draft of June",
        note="Except in July.",
        link="https://b.example",
        picture=b"2",
    )
    row, link, picture, note, header = (differences(change)[0] for change in diff(old, new).changes)
    assert (row[1:], note[1:], header[1:]) == (("10", "12"), ("May", "July"), ("May", "June"))
    assert link == ("target", "](https://a.example)", "](https://b.example)")
    assert picture[0] == "target"


def test_an_archive_that_unpacks_too_far_is_refused_unread(saved, monkeypatch):
    monkeypatch.setattr("ccgcomp.comparison.documents.word.MAX_XML", 2_000_000)
    with zipfile.ZipFile(path := saved(paragraph("Hi.")), "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("word/more.xml", b" " * 2_000_000)
    monkeypatch.setattr(zipfile.ZipFile, "open", None)
    with pytest.raises(LimitError, match="unpack to at most"):
        text_of(path)


def test_damaged_and_empty_files_and_other_archives(saved, tmp_path):
    with pytest.raises(CcgcompError, match="empty"):
        text_of(saved())
    (cut := tmp_path / "cut.docx").write_bytes(saved(paragraph("Hi.")).read_bytes()[:5000])
    with zipfile.ZipFile(other := tmp_path / "other.zip", "w") as archive:
        archive.writestr("a.txt", "Hi.")
    for path in (cut, other):
        with pytest.raises(CcgcompError, match=f"{path.name}: not a Word document"):
            text_of(path)
