"""ELAN's annotation files. Tiers that depend on another are taken for notes on it."""

import re
from xml.etree.ElementTree import Element

from asrconf.io.formats import xml_tree
from asrconf.io.formats.annotation import tiers
from asrconf.io.formats.fields import Fields
from asrconf.io.textfile import TextFile
from asrconf.transcript import Seconds, Utterance

# In field linguists' templates the timed tier holds only numbers, and one under it the text.
_TEXT_TIER = re.compile(r"(?<![a-z])(?:tx|txt|text|orth\w*|transcription|utterance)(?![a-z])", re.I)
_NUMBERING_TIER = re.compile(r"(?<![a-z])(?:ref|id|segnum)(?![a-z])", re.I)
LABEL = r"<ANNOTATION_VALUE>([^<&]*)"


def matches(file: TextFile) -> bool:
    return xml_tree.has_root(file.head, "ANNOTATION_DOCUMENT")


def read(file: TextFile) -> list[Utterance]:
    root, place = xml_tree.parse(file.text(), file.path), str(file.path)
    media = next(root.iter("MEDIA_DESCRIPTOR"), Element(""))
    origin = Fields(media.attrib, place).number("TIME_ORIGIN") or 0.0
    times: dict[str | None, Seconds] = {
        slot.get("TIME_SLOT_ID"): (origin + value) / 1000
        for slot in root.iter("TIME_SLOT")
        if (value := Fields(slot.attrib, place).number("TIME_VALUE")) is not None
    }
    texts = {
        tier.get("PARENT_REF"): tier
        for tier in reversed(root.findall("TIER"))
        if tier.get("PARENT_REF") and _TEXT_TIER.search(tier.get("TIER_ID", ""))
    }
    found = []
    for tier in (tier for tier in root.findall("TIER") if not tier.get("PARENT_REF")):
        name, aligned = tier.get("TIER_ID", ""), [*tier.iter("ALIGNABLE_ANNOTATION")]
        labels = {each.get("ANNOTATION_ID"): _value(each) for each in aligned}
        if name in texts and (_NUMBERING_TIER.search(name) or not any(labels.values())):
            labels = {}
            # A tier may part its parent's annotation into words.
            for each in texts[name].iter("REF_ANNOTATION"):
                key = each.get("ANNOTATION_REF")
                labels[key] = f"{labels.get(key, '')} {_value(each)}".strip()
            name = texts[name].get("TIER_ID", "")
        intervals: list[tiers.Interval] = [
            (
                times.get(each.get("TIME_SLOT_REF1")),
                times.get(each.get("TIME_SLOT_REF2")),
                labels.get(each.get("ANNOTATION_ID"), ""),
            )
            for each in aligned
        ]
        found.append(tiers.Tier(name, intervals, tier.get("PARTICIPANT")))
    return tiers.utterances(found, file.path)


def _value(annotation: Element) -> str:
    return (annotation.findtext("ANNOTATION_VALUE") or "").strip()
