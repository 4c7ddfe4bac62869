/* Inference and online parameter learning. */
#pragma once
