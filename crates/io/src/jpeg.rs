//! Notices a JPEG file that is cut short, which the decoder would fill up with grey.

use crate::Result;
use crate::error::bail;

const START_OF_SCAN: u8 = 0xDA;
const END_OF_IMAGE: [u8; 2] = [0xFF, 0xD9];

/// Refuses a JPEG file whose pixels have no end mark. Any other file passes.
pub(crate) fn check_whole(file: &[u8]) -> Result<()> {
    let Some(mut rest) = file.strip_prefix(&[0xFF, 0xD8]) else { return Ok(()) };
    // A segment before the pixels may hold a thumbnail, with an end mark of its own.
    while let [0xFF, kind @ ..=0xFE, high, low, ..] = *rest
        && kind != START_OF_SCAN
    {
        rest = rest.get(2 + usize::from(u16::from_be_bytes([high, low]))..).unwrap_or_default();
    }
    if memchr::memmem::find(rest, &END_OF_IMAGE).is_none() {
        bail!("the JPEG data has no end; it seems to be cut short");
    }
    Ok(())
}
