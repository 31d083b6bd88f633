// Each target takes any bytes, and ends the process if Reprise breaks a promise on them. Its file
// begins with the form of its input.
#pragma once

#include <string_view>

namespace reprise::fuzz {

void wire(std::string_view stream);
void front_matter(std::string_view bytes);
void hooks(std::string_view script);
void settings(std::string_view input);
void entries(std::string_view input);
void texts(std::string_view input);
void records(std::string_view input);

}  // namespace reprise::fuzz
