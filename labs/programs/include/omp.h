#pragma once

/// Gives the seconds on the host's clock.
extern "C" double omp_get_wtime();
