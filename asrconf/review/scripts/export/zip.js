// A ZIP archive with no compression. Browsers stop a page that downloads many files.

/** @import { TextFile } from "./files.js" */

const MOST_FILES = 0xffff;
const VERSION = 20;
const UTF8_NAMES = 0x800;
const CRC_TABLE = Array.from({ length: 256 }, (_, byte) => {
  let value = byte;
  for (let bit = 0; bit < 8; bit++) value = value & 1 ? 0xedb88320 ^ (value >>> 1) : value >>> 1;
  return value;
});

/** @param {TextFile[]} files */
export function zip(files) {
  if (files.length > MOST_FILES) throw new Error("there are too many recordings for one archive");
  const encoder = new TextEncoder();
  const now = dosTime(new Date());
  /** @type {Uint8Array<ArrayBuffer>[][]} */
  const [entries, directory] = [[], []];
  let [offset, directorySize] = [0, 0];
  for (const file of files) {
    const [name, body] = [encoder.encode(file.name), encoder.encode(file.text)];
    const sizes = [...long(body.length), ...long(body.length), ...short(name.length), ...short(0)];
    const facts = [...short(VERSION), ...short(UTF8_NAMES), ...short(0), ...long(now)];
    facts.push(...long(crc32(body)), ...sizes);
    const header = Uint8Array.of(...long(0x04034b50), ...facts, ...name);
    const unused = new Array(10).fill(0); // a comment, a disk's number and attributes
    const place = [...unused, ...long(offset), ...name];
    const listing = Uint8Array.of(...long(0x02014b50), ...short(VERSION), ...facts, ...place);
    entries.push(header, body);
    directory.push(listing);
    offset += header.length + body.length;
    directorySize += listing.length;
  }
  const counts = [...long(0), ...short(files.length), ...short(files.length)];
  const end = [
    ...long(0x06054b50),
    ...counts,
    ...long(directorySize),
    ...long(offset),
    ...short(0),
  ];
  return new Blob([...entries, ...directory, Uint8Array.from(end)], { type: "application/zip" });
}

/** @param {Uint8Array} bytes */
function crc32(bytes) {
  return ~bytes.reduce((crc, byte) => CRC_TABLE[(crc ^ byte) & 0xff] ^ (crc >>> 8), -1);
}

/** @param {Date} date */
function dosTime(date) {
  const day = ((date.getFullYear() - 1980) << 9) | ((date.getMonth() + 1) << 5) | date.getDate();
  return (
    (day << 16) | (date.getHours() << 11) | (date.getMinutes() << 5) | (date.getSeconds() >> 1)
  );
}

/** Two bytes, the low one first. @param {number} value */
function short(value) {
  return [value & 0xff, (value >>> 8) & 0xff];
}

/** @param {number} value */
function long(value) {
  return [...short(value), ...short(value >>> 16)];
}
