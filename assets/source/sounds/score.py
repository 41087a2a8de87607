"""The radio's tune as notes: sixteen swung bars in G. Times and lengths are in eighths."""

from typing import NamedTuple

BEATS_PER_MINUTE = 120
# The share of a beat that its first eighth takes.
SWING = 0.63

# A bar is a chord and eight eighths, in which "-" holds a note, "." rests and "/" slides up.
# The guitar sings the A part.
A_PART = [
    ("G", "/B4 - - D5 B4 A4 G4 -"),
    ("B7", "F#4 - A4 B4 - - - ."),
    ("C", "G4 - - A4 G4 E4 C4 E4"),
    ("G", "D4 - - - . D4 G4 A4"),
    ("Em", "/B4 - - D5 B4 A4 G4 -"),
    ("A7", "E4 - G4 A4 - - B4 A4"),
    ("D7", "/F#4 - D4 E4 F#4 - A4 -"),
    ("G", "G4 - - - . G4 B4 D5"),
]
# The lap steel sings the B part, whose long notes step down by semitones.
B_PART = [
    ("C", "/E5 - - - - - D5 C5"),
    ("Cm", "Eb5 - - - - - D5 C5"),
    ("G", "/D5 - - B4 - - G4 A4"),
    ("E7", "B4 - - - G#4 - B4 D5"),
    ("A7", "/C#5 - - - E5 - C#5 A4"),
    ("D7", "C5 - - - - - B4 A4"),
    ("G", "G4 - - - - - - -"),
    ("D7", "F#4 - - - . . . ."),
]
# What each plays while the other holds a note, by bar.
STEEL_ANSWERS = {1: ". . . . /D#5 - F#5 -", 3: ". . /B4 - D5 - - ."}
GUITAR_ANSWERS = {
    8: ". . . G3 C4 E4 . .",
    9: ". . . G3 C4 Eb4 . .",
    13: ". . . A3 D4 F#4 . .",
    14: ". . . D4 /E4 D4 B3 G3",
    15: "A3 - - . . D4 G4 A4",
}
# Root and fifth, with a walk into each phrase.
BASS = [
    "G2 - - . D3 - C3 -",
    "B2 - - . F#2 - B2 -",
    "C3 - - . G2 - - .",
    "G2 - - . G2 - F#2 -",
    "E2 - - . B2 - - .",
    "A2 - - . E3 - - .",
    "D3 - - . A2 - - .",
    "G2 - G2 - A2 - B2 -",
    "C3 - - . G2 - - .",
    "C3 - - . Eb3 - C3 -",
    "G2 - - . D3 - - .",
    "E3 - - . B2 - G#2 -",
    "A2 - - . E3 - C#3 -",
    "D3 - - . A2 - - .",
    "G2 - - . B2 - C3 -",
    "D3 - C3 - B2 - A2 -",
]
VOICINGS = {
    "G": "G3 B3 D4 G4",
    "B7": "F#3 A3 D#4 F#4",
    "C": "E3 G3 C4 E4",
    "Cm": "Eb3 G3 C4 Eb4",
    "Em": "E3 G3 B3 E4",
    "E7": "E3 G#3 D4 E4",
    "A7": "E3 G3 C#4 E4",
    "D7": "D3 A3 C4 F#4",
}
BARS = len(A_PART) + len(B_PART)


class Note(NamedTuple):
    start: int
    length: int
    pitch: int
    slides: bool


def seconds(eighths: int) -> float:
    return (eighths // 2 + SWING * (eighths % 2)) * 60 / BEATS_PER_MINUTE


def pitch(name: str) -> int:
    """The MIDI number of a note such as `F#4`."""
    step = "C D EF G A B".index(name[0]) + name.count("#") - name.count("b")
    return 12 * (int(name[-1]) + 1) + step


def chord(bar: int) -> list[int]:
    return [pitch(name) for name in VOICINGS[(A_PART + B_PART)[bar][0]].split()]


def read(bars: dict[int, str]) -> list[Note]:
    notes: list[Note] = []
    for bar, text in bars.items():
        for eighth, word in zip(range(8), text.split(), strict=True):
            if word == "-":
                notes[-1] = notes[-1]._replace(length=notes[-1].length + 1)
            elif word != ".":
                notes.append(Note(8 * bar + eighth, 1, pitch(word.lstrip("/")), word[0] == "/"))
    return notes


def harmony(note: Note) -> Note:
    """The highest note of the chord that lies a third or more below."""
    tones = {tone % 12 for tone in chord(note.start // 8)}
    return note._replace(pitch=max(p for p in range(note.pitch - 2) if p % 12 in tones))


GUITAR_TUNE = read({bar: text for bar, (_, text) in enumerate(A_PART)})
STEEL_TUNE = read({bar: text for bar, (_, text) in enumerate(B_PART, len(A_PART))})
