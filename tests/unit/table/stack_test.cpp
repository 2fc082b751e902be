#include "table/stack.h"

#include <arrow/array/array_base.h>
#include <arrow/record_batch.h>
#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <map>

#include "base/error.h"
#include "base/json.h"
#include "base/text.h"
#include "table/reading/read_file.h"
#include "table/table_file.h"
#include "table/value_text.h"

namespace sheaf {
namespace {

// A CSV file of one column, "id", and some of "a", "b" and "c". Their last row may have decimals, where the rest have
// none; a wide file is long enough to be written on trust before that row is seen.
struct Sample {
  std::vector<std::string> names;
  int rows = 0;
  bool late_decimals = false;
  bool discarded = false;

  std::string value(int row) const { return std::to_string(row) + (late_decimals && row == rows - 1 ? ".5" : ""); }
  std::string id(int row) const { return std::string(rows > 100 ? 2000 : 1, 'x') + std::to_string(row); }
  File file() const {
    std::string text = "id";
    for (const std::string& name : names) text += "," + name;
    for (int row = 0; row < rows; ++row) {
      text += "\n" + id(row);
      for (std::size_t column = 0; column < names.size(); ++column) text += "," + value(row);
    }
    File made = File::anonymous(temporary_folder());
    made.write(text);
    return made;
  }
};

using TextRows = std::vector<std::map<std::string, std::string>>;

TextRows rows_in(const std::string& path) {
  const TableFile file(path);
  TextRows rows;
  file.read(0, file.rows(), [&](const std::shared_ptr<arrow::RecordBatch>& batch) {
    for (std::int64_t row = 0; row < batch->num_rows(); ++row) {
      auto& texts = rows.emplace_back();
      for (int index = 0; index < batch->num_columns(); ++index) {
        const Column& column = file.columns()[index];
        if (batch->column(index)->IsValid(row))
          append_value(texts[column.name], *batch->column(index), column.type, row);
      }
    }
  });
  return rows;
}

Stacked stack_samples(const std::vector<Sample>& samples, unsigned threads) {
  const ReadSettings settings = parse_read_settings(
      Json{{"header", "1"}, {"allow_empty", true}, {"origin_columns", Json::array({"_row", "_file"})}},
      Audience::one_off);
  const auto produce = [&](std::size_t index, StackInput& input, const Effort& effort) {
    const std::string path = std::to_string(index) + ".csv";
    input.set_origin({.path = path});
    read_file(samples[index].file(), path, settings, input, effort);
    if (samples[index].discarded) input.discard();
  };
  return stack({settings, samples.size(), produce, {}, temporary_folder() + "/stack-test"}, {threads});
}

TextRows expected_rows(const std::vector<Sample>& samples) {
  TextRows rows;
  for (std::size_t index = 0; index < samples.size(); ++index) {
    const Sample& sample = samples[index];
    for (int row = 0; row < sample.rows && !sample.discarded; ++row) {
      rows.push_back(
          {{"id", sample.id(row)}, {"_row", std::to_string(row + 2)}, {"_file", std::to_string(index) + ".csv"}});
      for (const std::string& name : sample.names) rows.back()[name] = sample.value(row);
    }
  }
  return rows;
}

RC_GTEST_PROP(Stack, GivesEveryRowInOrderHoweverTheSchemaGrows, ()) {
  std::vector<Sample> samples(*rc::gen::inRange(1, 6));
  for (Sample& sample : samples) {
    sample.names = split(*rc::gen::element<std::string>("a", "a,b", "b,a", "c"), ',');
    sample.rows = *rc::gen::weightedElement<int>({{3, 0}, {10, 1}, {10, 90}, {1, 2600}});
    sample.late_decimals = *rc::gen::arbitrary<bool>();
    sample.discarded = &sample != samples.data() && *rc::gen::inRange(0, 5) == 0;
  }
  const Stacked stacked = stack_samples(samples, *rc::gen::element(1U, 2U, 4U));
  RC_ASSERT_FALSE(rows_in(stacked.file.path()) != expected_rows(samples));
  std::int64_t next_row = 0;
  for (const StackedPart& part : stacked.parts) {
    RC_ASSERT(part.first_row == next_row);
    next_row += part.part.rows.size();
  }
}

TEST(Stack, TheDigestFollowsTheValuesAndNotTheThreads) {
  std::vector<Sample> samples = {{{"a"}, 2600}, {{"a", "b"}, 2600, true}};
  const std::string digest = stack_samples(samples, 1).digest;
  EXPECT_EQ(stack_samples(samples, 4).digest, digest);
  samples[0].late_decimals = true;
  EXPECT_NE(stack_samples(samples, 1).digest, digest);
}

TEST(Stack, AFailureThatIsNoBadFileEndsTheJob) {
  const ReadSettings settings = parse_read_settings(Json::object(), Audience::one_off);
  const auto produce = [&](std::size_t index, StackInput& input, const Effort& effort) {
    if (index == 3) fail_later("throttled", "too many requests.", "Wait.");
    read_file(Sample{{"a"}, 2600}.file(), "a.csv", settings, input, effort);
  };
  try {
    stack({settings, 1000, produce, {}, temporary_folder() + "/stack-test"}, {4});
    FAIL() << "the job ended well";
  } catch (const Error& error) {
    EXPECT_EQ(error.failure(), Failure::try_later);
  }
}

}  // namespace
}  // namespace sheaf
