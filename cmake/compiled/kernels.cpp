// Every kernel, compiled once. The units that link to this define ORIEL_COMPILED, and so parse none.

#include <oriel/tuned/instruction_set.hpp>

#if ORIEL_DETAIL_WIDEST_SET != ORIEL_DETAIL_SET_portable
#include <oriel/tuned/kernel/kernels.hpp>

namespace oriel::detail::tuned {

#define ORIEL_DETAIL_PERCENTILES(Real, Frames)                                                          \
  template method find_percentiles<1>(const percentile_work<Real>&, const Frames&, percentile_memory&); \
  template void find_last_ranks(const percentile_work<Real>&, const Frames&, percentile_memory&);       \
  template void grow_percentiles(const percentile_work<Real>&, const Frames&, growing_heaps<Real>*)

ORIEL_DETAIL_PERCENTILES(double, row_frames);
ORIEL_DETAIL_PERCENTILES(double, listed_frames);
ORIEL_DETAIL_PERCENTILES(float, row_frames);
ORIEL_DETAIL_PERCENTILES(float, listed_frames);
template method find_percentiles<3>(const percentile_work<double>&, const row_frames&, percentile_memory&);
template method find_percentiles<3>(const percentile_work<float>&, const row_frames&, percentile_memory&);

template bool scan_rows<scan_kind::sum>(const scan_work<double>&, scratch&);
template bool scan_rows<scan_kind::sum>(const scan_work<float>&, scratch&);
template bool scan_rows<scan_kind::average>(const scan_work<double>&, scratch&);
template bool scan_rows<scan_kind::average>(const scan_work<float>&, scratch&);
template bool scan_rows<scan_kind::minimum>(const scan_work<double>&, scratch&);
template bool scan_rows<scan_kind::minimum>(const scan_work<float>&, scratch&);
template bool scan_rows<scan_kind::maximum>(const scan_work<double>&, scratch&);
template bool scan_rows<scan_kind::maximum>(const scan_work<float>&, scratch&);
template bool scan_rows<scan_kind::spread>(const scan_work<double>&, scratch&);
template bool scan_rows<scan_kind::score>(const scan_work<double>&, scratch&);
template bool scan_rows<scan_kind::shape>(const scan_work<double>&, scratch&);
template bool scan_rows<scan_kind::product>(const scan_work<double>&, scratch&);
template bool scan_rows<scan_kind::pair>(const scan_work<double>&, scratch&);
template bool scan_table(const table_work<double>&, scratch&);
template bool scan_table(const table_work<float>&, scratch&);
template void scan_apart<scan_kind::minimum>(const double*, listed_frames, double*);
template void scan_apart<scan_kind::minimum>(const float*, listed_frames, float*);
template void scan_apart<scan_kind::maximum>(const double*, listed_frames, double*);
template void scan_apart<scan_kind::maximum>(const float*, listed_frames, float*);
template bool scan_growing(const scan_work<double>&, running_total&);

}  // namespace oriel::detail::tuned
#endif
