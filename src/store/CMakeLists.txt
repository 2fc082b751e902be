# Optimised, since a server decodes hundreds of its rows for one list.
sheaf_library(store HOT WITH * USES table writers connectors PACKAGES sqlite3 libcrypto)
