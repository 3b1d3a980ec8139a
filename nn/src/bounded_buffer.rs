//! A limit on how much `prost` may build from one file.
//!
//! Two bytes of protobuf can decode to a message of hundreds, so a limit on the file's size does
//! not bound memory. `prost` advances its buffer once for each tag, length, integer and string, so
//! a limit on those reads does.

use prost::bytes::{Buf, Bytes};

/// Bytes that come to an early end after a number of reads.
pub(crate) struct BoundedBuffer {
    bytes: Bytes,
    reads: usize,
    max_reads: usize,
}

impl BoundedBuffer {
    pub(crate) fn new(bytes: Bytes, max_reads: usize) -> Self {
        Self { bytes, reads: 0, max_reads }
    }

    /// If so, whatever was decoded is incomplete, even if decoding reported no error.
    pub(crate) fn limit_was_exceeded(&self) -> bool {
        self.reads > self.max_reads
    }
}

impl Buf for BoundedBuffer {
    fn remaining(&self) -> usize {
        self.bytes.remaining()
    }

    fn chunk(&self) -> &[u8] {
        self.bytes.chunk()
    }

    fn advance(&mut self, count: usize) {
        self.bytes.advance(count);
        self.reads += 1;
        if self.limit_was_exceeded() {
            self.bytes.clear();
        }
    }

    /// Not counted: the bytes must not end in the middle of an integer that is read byte by byte.
    fn get_u8(&mut self) -> u8 {
        self.bytes.get_u8()
    }

    /// Not counted: a float takes as much room in the file as in memory.
    fn get_f32_le(&mut self) -> f32 {
        self.bytes.get_f32_le()
    }

    /// Not counted: the result shares the file's memory.
    fn copy_to_bytes(&mut self, len: usize) -> Bytes {
        self.bytes.copy_to_bytes(len)
    }
}

#[cfg(test)]
mod tests {
    use prost::Message;

    use super::*;

    #[derive(Message, PartialEq)]
    struct Sample {
        #[prost(message, repeated, tag = "1")]
        children: Vec<Sample>,
        #[prost(string, tag = "2")]
        name: String,
        #[prost(int64, repeated, tag = "3")]
        ints: Vec<i64>,
        #[prost(float, repeated, tag = "4")]
        floats: Vec<f32>,
        #[prost(bytes = "bytes", tag = "5")]
        raw: Bytes,
    }

    #[test]
    fn decoding_stops_at_any_limit_and_weights_do_not_count() {
        let sample = Sample {
            children: (0..10).map(|_| Sample::default()).collect(),
            name: "name".into(),
            ints: vec![300; 10],
            floats: vec![1.0; 1000],
            raw: vec![0xff; 1000].into(),
        };
        // A tag and a length for each of 14 fields, then the name and the ten integers.
        let needed = 2 * 14 + 1 + 10;
        for limit in 0..=needed {
            let mut buffer = BoundedBuffer::new(sample.encode_to_vec().into(), limit);
            let decoded = Sample::decode(&mut buffer);
            assert_eq!(buffer.limit_was_exceeded(), limit < needed, "{limit}");
            assert_eq!(decoded.as_ref() == Ok(&sample), limit == needed, "{limit}");
        }
    }
}
