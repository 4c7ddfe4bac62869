/* Networks: sampling and likelihood. */
#pragma once
