lifed_library(cluster
  cluster.cpp cluster_engine.cpp layout.cpp parcel.cpp shelf.cpp spread.cpp worker.cpp)
target_link_libraries(cluster PUBLIC store)
