cmake_minimum_required(VERSION 3.21)
project(consumer LANGUAGES CXX)

find_package(oriel CONFIG REQUIRED)
add_executable(consumer ../consumer.cpp)
target_link_libraries(consumer PRIVATE oriel::oriel)
