//! The values in the body of a PLY file, in each encoding.

use super::header::Scalar;
use crate::model::cursor::Cursor;
use crate::{Error, Result};

/// Values, record after record.
pub(super) trait Source {
    /// The next value of the record.
    fn value(&mut self, scalar: Scalar) -> Result<f64>;

    /// The next value if the encoding has a quick way to read it as an integer.
    fn integer(&mut self, scalar: Scalar) -> Option<i64>;

    /// The next value, which must be an integer of 32 bits, or −1 for [`RESTART`].
    #[inline(always)]
    fn index(&mut self, scalar: Scalar) -> Result<u32> {
        let value = match self.integer(scalar) {
            Some(integer @ -1..=0xFFFF_FFFF) => return Ok(integer as u32),
            Some(integer) => integer as f64,
            None => self.value(scalar)?,
        };
        if f64::from(value as u32) == value || value == -1.0 {
            return Ok(value as i64 as u32);
        }
        Err(self.error(format!("{value} is not a length or an index")))
    }

    /// Moves to the next record.
    fn end_record(&mut self) -> Result<()>;

    /// An error at the current place.
    fn error(&self, message: String) -> Error;
}

/// In place of −1, which ends a triangle strip.
pub(super) const RESTART: u32 = u32::MAX;

/// ASCII has a record on each line. Numbers keep all their digits, whatever their declared type.
impl Source for Cursor<'_> {
    #[inline(always)]
    fn value(&mut self, _: Scalar) -> Result<f64> {
        self.number()
    }

    #[inline(always)]
    fn integer(&mut self, _: Scalar) -> Option<i64> {
        self.has_word();
        let mut after = *self;
        let integer = Cursor::integer(&mut after).filter(|_| after.ends_word())?;
        *self = after;
        Some(integer)
    }

    #[inline(always)]
    fn end_record(&mut self) -> Result<()> {
        if self.has_word() {
            return Err(self.expected("only the values that the header declares"));
        }
        self.next_line();
        self.skip_space();
        Ok(())
    }

    fn error(&self, message: String) -> Error {
        Cursor::error(self, message)
    }
}

/// The bytes that are left to read.
pub(super) struct Binary<'a, const BIG_ENDIAN: bool>(pub &'a [u8]);

impl<const BIG_ENDIAN: bool> Binary<'_, BIG_ENDIAN> {
    /// The next bytes, least significant first.
    #[inline(always)]
    fn take<const N: usize>(&mut self) -> Result<[u8; N]> {
        let Some((&(mut bytes), rest)) = self.0.split_first_chunk() else {
            return Err(Error::new("the file ends here; it seems to be cut short"));
        };
        self.0 = rest;
        if BIG_ENDIAN {
            bytes.reverse();
        }
        Ok(bytes)
    }
}

impl<const BIG_ENDIAN: bool> Source for Binary<'_, BIG_ENDIAN> {
    #[inline(always)]
    fn value(&mut self, scalar: Scalar) -> Result<f64> {
        Ok(match scalar {
            Scalar::I8 => i8::from_le_bytes(self.take()?).into(),
            Scalar::U8 => u8::from_le_bytes(self.take()?).into(),
            Scalar::I16 => i16::from_le_bytes(self.take()?).into(),
            Scalar::U16 => u16::from_le_bytes(self.take()?).into(),
            Scalar::I32 => i32::from_le_bytes(self.take()?).into(),
            Scalar::U32 => u32::from_le_bytes(self.take()?).into(),
            Scalar::I64 => i64::from_le_bytes(self.take()?) as f64,
            Scalar::U64 => u64::from_le_bytes(self.take()?) as f64,
            Scalar::F32 => f32::from_le_bytes(self.take()?).into(),
            Scalar::F64 => f64::from_le_bytes(self.take()?),
        })
    }

    #[inline(always)]
    fn integer(&mut self, scalar: Scalar) -> Option<i64> {
        match scalar {
            Scalar::U8 => self.take().ok().map(|bytes| u8::from_le_bytes(bytes).into()),
            Scalar::I32 => self.take().ok().map(|bytes| i32::from_le_bytes(bytes).into()),
            Scalar::U32 => self.take().ok().map(|bytes| u32::from_le_bytes(bytes).into()),
            _ => None,
        }
    }

    #[inline(always)]
    fn end_record(&mut self) -> Result<()> {
        Ok(())
    }

    fn error(&self, message: String) -> Error {
        Error::new(message)
    }
}
