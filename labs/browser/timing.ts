import { fact } from '../definition/experiment';
import { difference, ratio } from '../result/readings';
import { defineBrowserExperiment } from './define';

/** The call returned early if waiting took this many times as long. */
const MUCH_LONGER = 1.5;

export default defineBrowserExperiment({
  id: 'webgpu-timing',
  title: 'Time a shader three ways',
  summary:
    'Times one shader by the call that submits it, by waiting for it, and by the GPU’s own timestamps.',
  params: {},
  facts: {
    submitOnly: fact('us', 'The submit call alone, by the page’s clock'),
    submitAndWait: fact('us', 'Submit and wait, by the page’s clock'),
    timestamps: fact('us', 'Between two timestamps, by the GPU’s clock'),
    understatement: fact('x', 'Submit and wait over the submit call'),
    overhead: fact('us', 'Submit and wait, less the time between the timestamps'),
  },
  outcomes: {
    'call-returns-early': 'The call returned long before the shader had finished.',
    'call-waits': 'The call took about as long as the shader.',
  },
  conclude(readings) {
    const submitOnly = readings.find('submit-only');
    const submitAndWait = readings.find('submit-and-wait');
    const timestamps = readings.find('timestamps');
    const understatement = ratio(submitAndWait, submitOnly);
    const overhead = difference(submitAndWait, timestamps);
    return {
      facts: {
        submitOnly,
        submitAndWait,
        timestamps,
        understatement,
        overhead: overhead && Math.max(0, overhead),
      },
      outcome: (understatement ?? 0) > MUCH_LONGER ? 'call-returns-early' : 'call-waits',
    };
  },
});
