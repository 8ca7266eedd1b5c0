'use strict';

const { native } = require('./bridge');
const { lacking, notImplemented } = require('./errors');

/** As much of Node's Buffer as is needed to carry bytes past Unicode normalisation. */
class Buffer extends Uint8Array {
  /**
   * @param {any} source text, bytes or a length
   * @param {any[]} rest for text, its encoding
   */
  constructor(source, ...rest) {
    if (typeof source === 'string') {
      super(native('encode', source, rest[0] ?? 'utf8'));
    } else {
      super(source, ...rest);
    }
  }

  /**
   * @param {any} source
   * @param {any} [encoding]
   */
  static from(source, encoding) {
    return new Buffer(source, encoding);
  }

  /** @param {unknown} value */
  static isBuffer(value) {
    return value instanceof Buffer;
  }

  /**
   * @param {string} text
   * @param {string} [encoding]
   */
  static byteLength(text, encoding) {
    return new Buffer(text, encoding).length;
  }

  /** @param {Buffer[]} buffers */
  static concat(buffers) {
    return new Buffer(buffers.flatMap((buffer) => [...buffer]));
  }

  /** @returns {string} */
  toString(encoding = 'utf8') {
    return native('decode', Array.from(this), encoding);
  }

  toJSON() {
    throw notImplemented('a Buffer as JSON');
  }
}
lacking(Buffer, 'Buffer', 'alloc compare isEncoding');
lacking(Buffer.prototype, 'Buffer', 'compare copy equals write');

/**
 * Hands a value to native code, which takes a Buffer as it is and normalises a string.
 * @param {unknown} value
 * @returns {{bytes: number[]} | {text: string}}
 */
function nativeBytes(value) {
  return value instanceof Buffer ? { bytes: Array.from(value) } : { text: String(value) };
}

module.exports = { Buffer, nativeBytes };
