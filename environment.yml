# Everything that builds, checks and tests Sheaf. `make` installs it into .env/main.
name: sheaf
channels: [conda-forge, nodefaults]
dependencies:
  # Build
  - clangxx=21
  - gxx=15.3  # For its standard library.
  - cmake=4.4
  - ninja=1.13
  - ccache=4.14
  - mold=2.40
  - pkg-config=0.29
  - patchelf=0.19
  # Columns and SQL
  - libarrow=25.0
  - libparquet=25.0
  - zstd=1.5
  - aws-sdk-cpp  # The version that libarrow was built with.
  - libduckdb=1.5.1
  - libadbc-driver-manager=1.10
  # Containers, numbers and text
  - libzip=1.12
  - libarchive=3.8=lgpl*
  - isa-l=2.32
  - expat=2.8
  - libxml2-devel=2.15
  - fast_float=8.1
  - xxhash=0.8
  - simdutf=8.2
  - libiconv=1.18
  - libutf8proc=2.11
  - re2=2025.11
  - fmt=12.2
  - tzdata
  # Services and the catalog
  - libcurl=8.23
  - openssl=3.6
  - jwt-cpp=0.7
  - libssh=0.12
  - cpp-httplib=0.43
  - prometheus-cpp=1.3
  - libsodium=1.0
  - libsqlite=3.54
  - libpq=18.6
  # JSON, YAML and the command line
  - nlohmann_json=3.12
  - simdjson=4.6
  - yaml-cpp=0.8
  - cli11=2.7
  # The web app
  - nodejs=26.10
  # Tests
  - gtest=1.17
  - gmock=1.17
  - rapidcheck=2023.4.13
  - python=3.11
  - pytest=9.1
  - pytest-xdist=3.8
  - pyarrow-core=25.0
  - python-duckdb=1.5.1
  - duckdb-extension-httpfs=1.5.1
  - pandas=3.0
  - polars=1.44
  - deltalake=1.5
  - xlsxwriter=3.2
  - openpyxl=3.1
  - cryptography=50.0
  - pyyaml=6.0
  - jsonschema=4.26
  # The servers that tests start on loopback
  - postgresql=18.6
  - psycopg=3.3
  - minio-server=2025.01
  - openssh=10.5p1
  - nss_wrapper=1.1
  - asyncssh=2.24
  - aiosmtpd=1.4
  # Formatters, linters and the fuzzer
  - clang-tools=21
  - compiler-rt=21
  - ruff=0.16
  - mypy=2.3
