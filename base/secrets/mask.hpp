// Puts masks in place of the credentials in a text.
//
// A mask is `***` and then an id, in Unicode's noncharacters, by which the daemon can put the value
// back for the session that saw it. No id leaves the daemon. Masking twice is the same as once.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace reprise {

inline constexpr std::string_view mask_stars = "***";

/// Goes with a text that has masks, to a reader who might take them for values.
inline constexpr std::string_view mask_note =
    "(Reprise has masked credentials here: *** is not the value.)";

/// A value that `on_disk` has too stays, since to store it gives nothing away.
std::string mask_text(std::string_view text, std::string_view on_disk = {});

/// The same for `size` bytes from `from` on, by the signs in all of `text`.
std::string mask_part(std::string_view text, std::size_t from, std::size_t size);

/// The start of a command's first line.
std::string mask_command(std::string_view command);

/// Runs `work`, and returns the values that it has masked on this thread.
std::vector<std::string> values_masked_by(const std::function<void()>& work);

/// It is the same for equal values, and has 24 bits of their digest and the order of their size.
std::string mask_for(std::string_view value);

/// The first mask in `text`, or what a cut has left of it. Empty if there is none.
std::string_view first_mask(std::string_view text);

/// `replace` is given each mask.
std::string replace_masks(std::string_view text,
                          const std::function<std::string(std::string_view)>& replace);

/// By how many characters `text` can grow at most, as its masks become values or get their note.
std::int64_t growth_of_masks(std::string_view text);

}  // namespace reprise
