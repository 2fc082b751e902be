#include "formats/ods/ods.h"

#include <utility>

#include "formats/containers/damage.h"
#include "formats/containers/xml.h"
#include "formats/ods/content.h"

namespace sheaf {
namespace {

constexpr std::string_view kOdsManifest = "META-INF/manifest.xml";

// The manifest is searched as bytes, since OpenOffice gave it a document type, which the XML parser refuses.
bool is_encrypted_ods(ZipArchive& zip) {
  if (!zip.contains(kOdsManifest)) return false;
  const auto stream = zip.open_small(kOdsManifest);
  std::string manifest(zip.size_of(kOdsManifest), '\0');
  stream->read(manifest);
  return manifest.contains(":encryption-data") || manifest.contains("<encryption-data");
}

class OdsStylesHandler : public XmlHandler {
 public:
  explicit OdsStylesHandler(OdsStyles& styles) : styles_(styles) {}

  void start(std::string_view name, const XmlAttributes& attributes) override { styles_.add(name, attributes); }
  void text(std::string_view piece) override { styles_.add_text(piece); }

 private:
  OdsStyles& styles_;
};

}  // namespace

bool is_open_document(const ZipArchive& zip) {
  return zip.contains("content.xml") || zip.contains("encrypted-package");
}

std::unique_ptr<Workbook> open_ods(ZipArchive zip) {
  if (is_encrypted_ods(zip)) fail_encrypted();
  OdsStyles styles;
  if (zip.contains("styles.xml")) {
    OdsStylesHandler handler(styles);
    parse_xml(*zip.open_small("styles.xml"), "styles.xml", handler);
  }
  return open_logged(read_ods_content(*zip.open("content.xml"), styles));
}

}  // namespace sheaf
